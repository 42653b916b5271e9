package dev.trifold.cli;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.SyncKeys;
import dev.trifold.settings.Settings;
import picocli.CommandLine.Option;

/** {@code --footers} and {@code --no-footers}. */
final class FootersOption {
  @Option(names = "--footers", description = "Open every new file's footer. This is the default.")
  private boolean all;

  @Option(
      names = "--no-footers",
      description =
          "Open a footer only where the log lacks the row count. Readers may then misread a file.")
  private boolean none;

  boolean wasAskedForAll() {
    return all;
  }

  Settings settings() {
    if (all && none) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION, "--footers and --no-footers are both given.", "Choose one.");
    }
    return all || none ? Settings.NONE.with(SyncKeys.FOOTERS, all) : Settings.NONE;
  }
}
