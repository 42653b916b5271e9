package dev.trifold.cli;

import dev.trifold.config.TableSpec;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.util.Optional;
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

  /** A flag outranks the table's config. */
  boolean opensAll(Optional<TableSpec> table) {
    return all || (!none && table.map(TableSpec::opensFooters).orElse(true));
  }

  void requireOne() {
    if (all && none) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION, "--footers and --no-footers are both given.", "Choose one.");
    }
  }
}
