package dev.trifold.cli;

import dev.trifold.api.StatusReport;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.SyncKeys;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Durations;
import dev.trifold.storage.Location;
import dev.trifold.sync.TargetStatus;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trifold status}. */
@Command(
    name = "status",
    sortOptions = false,
    description = "Show which source version each target holds, and how far it lags.")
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
    print(new StatusReport(TargetStatus.failed(place, SEARCH, error)), "");
  }

  @Override
  public Integer call() {
    Optional<Duration> limit =
        Optional.ofNullable(maxLag)
            .flatMap(
                typed ->
                    SyncKeys.MAX_LAG.parser().apply(ConfigNode.scalar("", "--max-lag", typed)));
    try (Clients clients = Clients.forCommand(plugins)) {
      forEach(
          choose(clients, targets.chosen(plugins)),
          table ->
              Map.entry(
                  table,
                  limit.isPresent() ? open(table).status(limit.get()) : open(table).status()),
          found ->
              found
                  .getValue()
                  .forEach(
                      report -> {
                        count(report.detail().state().label());
                        print(report, found.getKey().job().sources().lastKnown().title());
                      }));
    }
    if (!json) {
      printTotals(output());
    }
    return output().exitStatus();
  }

  private void print(StatusReport report, String sourceFormat) {
    TargetStatus status = report.detail();
    Output output = output();
    Optional<TrifoldException> error = status.error();
    error.ifPresent(e -> output.outcome(Exit.FAILED));
    if (json) {
      output.line(report.toJson());
      return;
    }
    String subject = Output.nameOf(status.table()) + " (" + status.target() + "): ";
    long head = status.sourceVersion().orElse(-1);
    switch (status.state()) {
      case CURRENT -> output.line(subject + "current at version " + head);
      case ABSENT -> output.line(subject + "absent; " + sourceFormat + " is at version " + head);
      case BEHIND ->
          output.line(
              subject
                  + "behind at version "
                  + report.version().orElseThrow()
                  + " of "
                  + head
                  + ", for "
                  + Durations.format(status.lag()));
      case FAILED -> {}
    }
    report
        .historySince()
        .ifPresent(
            since ->
                output.line(
                    "  time travel reaches back to " + since.truncatedTo(ChronoUnit.SECONDS)));
    error.ifPresent(e -> output.error(status.table(), status.target(), e, ""));
    output.warnings(status.table(), status.target(), status.warnings());
  }
}
