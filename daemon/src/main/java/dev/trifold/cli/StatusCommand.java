package dev.trifold.cli;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.input.Durations;
import dev.trifold.input.MaxLagInput;
import dev.trifold.plugins.Plugins;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.sync.TargetStatus;
import dev.trifold.sync.TargetSync;
import dev.trifold.translate.Clients;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trifold status}. */
@Command(
    name = "status",
    sortOptions = false,
    description = "Show which Delta version each target holds, and how far it lags.")
final class StatusCommand extends LakeCommand {

  @Mixin private TargetsOption targets = new TargetsOption();

  @Option(
      names = "--max-lag",
      paramLabel = "<time>",
      description =
          "Exit with 1 if a target has lacked a commit for longer than this, such as 10m.")
  private @Nullable String maxLag;

  @Option(names = "--json", description = "Print one JSON object a line for each table and target.")
  private boolean json;

  StatusCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  boolean usesCatalogs() {
    return true;
  }

  @Override
  Set<String> flagsBesideConfig() {
    return Set.of("--to", "--max-lag", "--json");
  }

  @Override
  void searchFailed(Location place, TrifoldException error) {
    print(
        output(),
        new TargetStatus(
            place,
            SEARCH,
            TargetStatus.State.FAILED,
            Optional.empty(),
            OptionalLong.empty(),
            Duration.ZERO,
            Optional.of(error),
            List.of()),
        Optional.empty());
  }

  @Override
  public Integer call() {
    Optional<Duration> limit = Optional.ofNullable(maxLag).flatMap(MaxLagInput::parse);
    boolean named = !targets.chosen(plugins).isEmpty();
    try (Clients clients = Clients.forCommand(plugins)) {
      forEach(
          choose(clients, TargetSettings.REMEMBERED),
          table ->
              Map.entry(
                  table,
                  clients
                      .calls()
                      .map(
                          Stream.concat(
                                  targetsOf(table, targets).stream(),
                                  named ? Stream.empty() : table.dropped().stream())
                              .toList(),
                          target -> statusOf(table, target, named))),
          table -> report(table.getValue(), limit, named || table.getKey().spec().isPresent()));
    }
    if (!json) {
      printTotals(output());
    }
    return output().exitStatus();
  }

  private static TargetStatus statusOf(Chosen table, TargetProvider target, boolean named) {
    TargetSync sync = table.job().open(target);
    boolean dropped =
        !named && table.spec().filter(spec -> !spec.targets().contains(target)).isPresent();
    return dropped ? sync.statusAsDropped() : sync.status();
  }

  /** An absent target is late only if it was asked for, or if the table was never synced at all. */
  private void report(List<TargetStatus> statuses, Optional<Duration> limit, boolean askedFor) {
    boolean absenceCounts =
        askedFor
            || statuses.stream().allMatch(status -> status.state() == TargetStatus.State.ABSENT);
    for (TargetStatus status : statuses) {
      count(status.state().label());
      print(output(), status, limit.flatMap(most -> lateness(status, most, absenceCounts)));
    }
  }

  private static Optional<TrifoldException> lateness(
      TargetStatus status, Duration limit, boolean absenceCounts) {
    if (status.state() == TargetStatus.State.ABSENT && absenceCounts) {
      return Optional.of(
          TrifoldException.failed(
              ErrorCode.LAG_EXCEEDED, "The target was never synced.", "Run trifold sync."));
    }
    if (status.synced().filter(TargetCommit::moved).isPresent()) {
      return Optional.of(
          TrifoldException.failed(
              ErrorCode.LAG_EXCEEDED,
              "The target names the files of the place that the table was moved from.",
              "Run trifold sync."));
    }
    return status.lag().compareTo(limit) <= 0
        ? Optional.empty()
        : Optional.of(
            TrifoldException.failed(
                ErrorCode.LAG_EXCEEDED,
                "The lag of "
                    + Durations.format(status.lag())
                    + " is past --max-lag "
                    + Durations.format(limit)
                    + ".",
                "Run trifold sync."));
  }

  private void print(Output output, TargetStatus status, Optional<TrifoldException> late) {
    Optional<TrifoldException> error = status.error().or(() -> late);
    error.ifPresent(e -> output.outcome(Exit.FAILED));
    OptionalLong version =
        status.synced().stream().mapToLong(synced -> synced.position().version()).findAny();
    if (json) {
      output.line(
          JsonLine.ofTarget(
                  status.table(),
                  status.target(),
                  status.state().label(),
                  version,
                  status.sourceVersion())
              .metadata(status.synced())
              .error(error)
              .texts("warnings", status.warnings())
              .number("lag_seconds", status.lag().toSeconds())
              .flag("withdrawn", status.synced().flatMap(TargetCommit::withdrawnFor).isPresent())
              .toString());
      return;
    }
    String subject = Output.nameOf(status.table()) + " (" + status.target() + "): ";
    long head = status.sourceVersion().orElse(-1);
    switch (status.state()) {
      case CURRENT -> output.line(subject + "current at version " + head);
      case ABSENT -> output.line(subject + "absent; Delta is at version " + head);
      case BEHIND ->
          output.line(
              subject
                  + "behind at version "
                  + version.orElseThrow()
                  + " of "
                  + head
                  + ", for "
                  + Durations.format(status.lag()));
      case FAILED -> {}
    }
    error.ifPresent(e -> output.error(status.table(), status.target(), e, ""));
    output.warnings(status.table(), status.target(), status.warnings());
  }
}
