package dev.trifold.cli;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Plugins;
import dev.trifold.spi.TargetProvider;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --to} flag. */
final class TargetsOption {
  @Option(
      names = "--to",
      completionCandidates = Completions.OfTo.class,
      paramLabel = "<targets>",
      description = "Any of iceberg, hudi, hudi-mirror and delta, with commas.")
  private List<String> typed = new ArrayList<>();

  /** The targets that were named; none if the flag is absent. */
  List<TargetProvider> chosen(Plugins plugins) {
    List<TargetProvider> targets =
        typed.stream()
            .flatMap(names -> Arrays.stream(names.split("[,\\s]+")))
            .filter(name -> !name.isEmpty())
            .map(plugins::target)
            .distinct()
            .toList();
    if (targets.isEmpty() && !typed.isEmpty()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "--to names no target.",
          "Choose from " + String.join(", ", plugins.targetNames()) + ".");
    }
    return targets;
  }
}
