package dev.trifold.cli;

import dev.trifold.config.TableSpec;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.input.Durations;
import dev.trifold.input.MaxLagInput;
import dev.trifold.plugins.Plugins;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.translate.Clients;
import dev.trifold.translate.TableJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trifold sync}. */
@Command(
    name = "sync",
    sortOptions = false,
    description = {
      "Bring each table's Iceberg and Hudi metadata up to its newest Delta version.",
      "Without --to: the targets that the table already has, or iceberg and hudi on a first sync."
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
      description = "On a first sync, bring in the history from this Delta version on.")
  private @Nullable Long fromVersion;

  @Mixin private TargetOptions written = new TargetOptions();

  @Option(
      names = "--keep-snapshots",
      paramLabel = "<n>",
      description = "The most versions kept for time travel; remembered. Default: 100.")
  private @Nullable Integer keepSnapshots;

  @Option(
      names = "--reader-grace",
      paramLabel = "<time>",
      description = "How long a running query keeps its metadata files. Default: 15m.")
  private @Nullable String readerGrace;

  @Option(
      names = "--max-lag",
      paramLabel = "<time>",
      description =
          "Withdraw a refused target that lags more, so that its readers get an error; or off. Default: 1h.")
  private @Nullable String maxLag;

  /** They are not synced, but what Delta has vacuumed is erased from their targets. */
  private final List<Chosen> paused = new ArrayList<>();

  SyncCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  boolean usesCatalogs() {
    return true;
  }

  @Override
  Set<String> flagsBesideConfig() {
    return Set.of("--full", "--footers", "--no-footers", "--dry-run", "--json", "--max-lag");
  }

  @Override
  boolean takesPaused(Chosen table) {
    paused.add(table);
    return false;
  }

  @Override
  void searchFailed(Location place, TrifoldException error) {
    printer().print(SyncResult.failed(place, SEARCH, error));
  }

  @Override
  public Integer call() {
    if (fromVersion != null && fromVersion < 0) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION, "--from-version is " + fromVersion + ".", "Choose 0 or more.");
    }
    footers.requireOne();
    Optional.ofNullable(maxLag).ifPresent(MaxLagInput::parse);
    TargetSettings settings =
        written.settings(
            optional(keepSnapshots),
            readerGrace == null
                ? TargetSettings.DEFAULT_READER_GRACE
                : Durations.parse(readerGrace));
    List<TargetProvider> named = targets.chosen(plugins);
    ProgressBar bar = ProgressBar.onStandardError(spec(), json);
    try (Clients clients = Clients.forCommand(plugins)) {
      forEach(
          choose(clients, settings),
          table -> sync(table, named, bar),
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
  private List<SyncResult> sync(Chosen table, List<TargetProvider> named, ProgressBar bar) {
    TableJob job = dryRun ? table.job().dryRun() : table.job();
    requirePossible(table, named);
    OptionalLong from = fromVersion == null ? OptionalLong.empty() : OptionalLong.of(fromVersion);
    SyncOptions usual = table.spec().map(TableSpec::syncOptions).orElse(SyncOptions.DEFAULT);
    var options =
        new SyncOptions(
            full ? SyncOptions.Task.REBUILD : SyncOptions.Task.FOLLOW,
            from,
            usual.rebuildRecreated(),
            footers.opensAll(table.spec()),
            false,
            maxLag == null ? usual.maxLag() : MaxLagInput.parse(maxLag),
            Progress.NONE);
    List<SyncResult> results =
        new ArrayList<>(
            job.sync(
                table.spec().map(TableSpec::targets).orElse(named),
                target -> options.telling(bar.of(job.table(), target.name()))));
    table
        .dropped()
        .forEach(target -> results.add(job.open(target).run(options.doing(SyncOptions.Task.DROP))));
    return results;
  }

  private static List<SyncResult> keepUp(Chosen table) {
    TableSpec spec = table.spec().orElseThrow();
    return Stream.concat(spec.targets().stream(), table.dropped().stream())
        .map(
            target -> table.job().open(target).run(spec.syncOptions().doing(SyncOptions.Task.STAY)))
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

  private void report(SyncResult result) {
    count(
        dryRun && result.status() == SyncResult.Status.SYNCED
            ? "would sync"
            : result.status().label());
    printer().print(result);
  }

  private SyncPrinter printer() {
    return new SyncPrinter(output(), plugins, json, dryRun);
  }

  private static OptionalInt optional(@Nullable Integer value) {
    return value == null ? OptionalInt.empty() : OptionalInt.of(value);
  }
}
