package dev.trifold.job;

import dev.trifold.job.output.OutputFolder;
import dev.trifold.spi.TargetProvider;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Which targets of one table an operation works on.
 *
 * @param configured present if a config file chose the table; it holds none for the defaults
 * @param named those that the user asked for now, if any
 */
public record TargetChoice(
    TableJob job, Optional<List<TargetProvider>> configured, List<TargetProvider> named) {
  public TargetChoice naming(List<TargetProvider> targets) {
    return new TargetChoice(job, configured, targets);
  }

  /** The named ones; else the config's; else the usual ones. May call the storage. */
  public List<TargetProvider> targets() {
    return targetsOr(job::usual);
  }

  public List<TargetProvider> targetsOr(Supplier<List<TargetProvider>> otherwise) {
    if (named.isEmpty()) {
      return configured.map(this::fitted).orElseGet(otherwise);
    }
    if (configured.isPresent()) {
      // Only some of a config's tables may have an output.
      List<TargetProvider> possible =
          job.output().filter(OutputFolder::isSingle).isPresent()
              ? fitted(configured.get())
              : job.possible();
      return named.stream().filter(possible::contains).toList();
    }
    job.output().ifPresent(output -> OutputFolder.requireRoom(output.template(), named));
    return fitted(named);
  }

  /**
   * The targets that the table has, though its config does not name them. None if the user named
   * any. Calls the storage.
   */
  public List<TargetProvider> dropped() {
    return configured
        .filter(any -> named.isEmpty())
        .map(this::fitted)
        .map(job::besides)
        .orElse(List.of());
  }

  public List<TargetProvider> withDropped() {
    return Stream.concat(targets().stream(), dropped().stream()).toList();
  }

  /** A table that is gone may have left any target. */
  private List<TargetProvider> fitted(List<TargetProvider> targets) {
    return job.sources().detect().isEmpty() && !targets.isEmpty()
        ? targets
        : job.targetsFor(job.sources().provider(), targets);
  }
}
