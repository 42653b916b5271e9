package dev.trifold.cli;

import dev.trifold.api.CheckReport;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.SyncKeys;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncResult;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trifold check}: a full sync whose writes stay in memory, told by cause. */
@Command(
    name = "check",
    sortOptions = false,
    description =
        "Say which tables each format takes, which readers would have trouble, what to do, and what copies would take. Writes nothing.")
final class CheckCommand extends LakeCommand {

  @Mixin private TargetsOption targets = new TargetsOption();

  @Mixin private FootersOption footers = new FootersOption();

  @Option(names = "--json", description = "Print one JSON object a line for each table and target.")
  private boolean json;

  private final CheckSummary report = new CheckSummary();
  private final CopyReport copies = new CopyReport();
  private final ReaderReport readers = new ReaderReport();

  CheckCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  List<Setting<?>> keys() {
    return SyncKeys.ofContent(plugins);
  }

  @Override
  Settings ownSettings() {
    return footers.settings();
  }

  @Override
  boolean hasProgressBar() {
    return true;
  }

  @Override
  Set<String> flagsBesideConfig() {
    return Set.of("--to", "--footers", "--no-footers", "--json");
  }

  @Override
  void searchFailed(Location place, TrifoldException error) {
    record(new CheckReport(SyncResult.failed(place, SEARCH, error), List.of()));
  }

  @Override
  public Integer call() {

    ProgressBar bar = ProgressBar.onStandardError(spec(), json);
    try (Clients clients = Clients.forCommand(plugins)) {
      forEach(
          choose(clients, targets.chosen(plugins)),
          table -> open(table, bar).check(footers.wasAskedForAll()),
          reports -> bar.around(() -> recordTable(reports)));
    }
    if (!json) {
      report
          .lines(Stream.concat(readers.lines().stream(), copies.lines().stream()).toList())
          .forEach(output()::line);
    }
    return output().exitStatus();
  }

  private void recordTable(List<CheckReport> reports) {
    reports.forEach(this::record);
    reports.stream()
        .limit(1)
        .forEach(first -> copies.add(first.detail().table(), first.estimates()));
  }

  private void record(CheckReport checked) {
    SyncResult result = checked.detail();
    result.error().ifPresent(e -> output().outcome(Exit.of(e)));
    if (json) {
      output().line(checked.toJson());
    } else {
      report.add(result);
      readers.add(result);
    }
  }
}
