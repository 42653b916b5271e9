package dev.trifold.cli;

import dev.trifold.input.ConfigNode;
import dev.trifold.input.ReadersInput;
import dev.trifold.input.RewriteInput;
import dev.trifold.spi.TargetSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose how a target is written, and that it remembers. */
final class TargetOptions {
  @Option(
      names = "--iceberg-version",
      paramLabel = "2|3",
      description = "Iceberg's format version; a sync remembers it. Default: the target's, or 2.")
  private @Nullable Integer icebergVersion;

  @Option(
      names = "--rewrite",
      completionCandidates = Completions.OfRewrite.class,
      paramLabel = "never|needed|all",
      description =
          "The data files of which Iceberg gets corrected copies; a sync remembers it. Default: the target's, or never.")
  private @Nullable String rewrite;

  @Option(
      names = "--readers",
      completionCandidates = Completions.OfReaders.class,
      paramLabel = "<readers>",
      description =
          "Who must get right rows from Iceberg, of ${COMPLETION-CANDIDATES}; remembered. Default: spark,trino.")
  private List<String> readers = new ArrayList<>();

  TargetSettings settings(OptionalInt keepSnapshots, Duration readerGrace) {
    return new TargetSettings(
            icebergVersion == null ? OptionalInt.empty() : OptionalInt.of(icebergVersion),
            keepSnapshots,
            readerGrace)
        .rewriting(
            Optional.ofNullable(rewrite)
                .map(typed -> RewriteInput.parse(ConfigNode.scalar("", "--rewrite", typed))))
        .serving(
            readers.isEmpty()
                ? Optional.empty()
                : Optional.of(
                    ReadersInput.parse(
                        ConfigNode.scalar("", "--readers", String.join(",", readers)))));
  }

  TargetSettings settings() {
    return settings(OptionalInt.empty(), TargetSettings.DEFAULT_READER_GRACE);
  }
}
