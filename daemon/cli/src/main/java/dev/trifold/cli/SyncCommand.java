package dev.trifold.cli;

import dev.trifold.api.SyncReport;
import dev.trifold.api.Table;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.SyncKeys;
import dev.trifold.job.TableJob;
import dev.trifold.job.TargetChoice;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.spi.TargetCommit;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trifold sync}. */
@Command(
    name = "sync",
    sortOptions = false,
    description = {
      "Bring each table's targets up to its newest version.",
      "Without --to: the targets that the table already has, or on a first sync: iceberg and hudi for Delta, delta for Iceberg, and iceberg and delta for Hudi."
    })
final class SyncCommand extends LakeCommand {

  @Mixin private TargetsOption targets = new TargetsOption();

  @Option(
      names = "--full",
      description = "Rebuild from a snapshot. Repairs damage, and may drop history and tags.")
  private boolean full;

  @Mixin private FootersOption footers = new FootersOption();

  @Option(names = "--dry-run", description = "Say what would happen, and write nothing.")
  private boolean dryRun;

  @Option(names = "--json", description = "Print one JSON object a line for each table and target.")
  private boolean json;

  @Option(
      names = "--from-version",
      paramLabel = "<n>",
      description = "On a first sync, bring in the history from this source version on.")
  private @Nullable Long fromVersion;

  /** They are not synced, but what their sources have cleaned up is erased from their targets. */
  private final List<TargetChoice> paused = new ArrayList<>();

  SyncCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  boolean usesCatalogs() {
    return true;
  }

  @Override
  List<Setting<?>> keys() {
    return SyncKeys.all(plugins);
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
    return Set.of("--full", "--footers", "--no-footers", "--dry-run", "--json", "--max-lag");
  }

  @Override
  boolean takesPaused(TargetChoice table) {
    paused.add(table);
    return false;
  }

  @Override
  void searchFailed(Location place, TrifoldException error) {
    printer().print(new SyncReport(SyncResult.failed(place, SEARCH, error), dryRun));
  }

  @Override
  public Integer call() {
    if (fromVersion != null && fromVersion < 0) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION, "--from-version is " + fromVersion + ".", "Choose 0 or more.");
    }
    ProgressBar bar = ProgressBar.onStandardError(spec(), json);
    try (Clients clients = Clients.forCommand(plugins)) {
      forEach(
          choose(clients, targets.chosen(plugins)),
          table -> sync(open(table, bar)),
          results -> bar.around(() -> results.forEach(this::report)));
      forEach(
          dryRun ? List.of() : paused,
          SyncCommand::keepUp,
          results -> results.forEach(this::warnOfErasure));
    }
    if (!json) {
      printTotals(output());
    }
    return output().exitStatus();
  }

  /** A configured table is synced whatever its schedule. */
  private List<SyncReport> sync(Table table) {
    Table whole = full ? table.full() : table;
    Table asked = fromVersion == null ? whole : whole.fromVersion(fromVersion);
    return dryRun ? asked.dryRun() : asked.sync();
  }

  private static List<SyncResult> keepUp(TargetChoice table) {
    TableJob job = table.job();
    return table.withDropped().stream()
        .map(target -> job.open(target).run(job.options().doing(SyncOptions.Task.STAY)))
        .toList();
  }

  private void warnOfErasure(SyncResult result) {
    if (result.isWithdrawn() || result.error().isPresent()) {
      output()
          .warnings(
              result.table(),
              result.target(),
              List.of(
                  "The table is paused. "
                      + result
                          .error()
                          .orElseGet(
                              () ->
                                  TrifoldException.withdrawn(
                                      result
                                          .synced()
                                          .flatMap(TargetCommit::withdrawnFor)
                                          .orElseThrow()))
                          .problem()));
    }
  }

  private void report(SyncReport report) {
    SyncResult result = report.detail();
    count(
        dryRun && result.status() == SyncResult.Status.SYNCED
            ? "would sync"
            : result.status().label());
    printer().print(report);
  }

  private SyncPrinter printer() {
    return new SyncPrinter(output(), plugins, json, dryRun);
  }
}
