package dev.trifold.cli;

import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Plugins;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.translate.Clients;
import dev.trifold.translate.TableJob;
import java.util.List;
import java.util.OptionalLong;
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
  private record Findings(Location table, List<SyncResult> results, List<CopyEstimate> estimates) {}

  @Mixin private TargetsOption targets = new TargetsOption();

  @Mixin private FootersOption footers = new FootersOption();

  @Option(names = "--json", description = "Print one JSON object a line for each table and target.")
  private boolean json;

  @Mixin private TargetOptions written = new TargetOptions();

  private final CheckReport report = new CheckReport();
  private final CopyReport copies = new CopyReport();
  private final ReaderReport readers = new ReaderReport();

  CheckCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  Set<String> flagsBesideConfig() {
    return Set.of("--to", "--footers", "--no-footers", "--json");
  }

  @Override
  void searchFailed(Location place, TrifoldException error) {
    record(SyncResult.failed(place, SEARCH, error), List.of());
  }

  @Override
  public Integer call() {
    footers.requireOne();
    TargetSettings settings = written.settings();
    ProgressBar bar = ProgressBar.onStandardError(spec(), json);
    try (Clients clients = Clients.forCommand(plugins)) {
      forEach(
          choose(clients, settings),
          table -> check(table, bar),
          findings -> bar.around(() -> record(findings)));
    }
    if (!json) {
      report
          .lines(Stream.concat(readers.lines().stream(), copies.lines().stream()).toList())
          .forEach(output()::line);
    }
    return output().exitStatus();
  }

  private Findings check(Chosen table, ProgressBar bar) {
    TableJob job = table.job();
    List<TargetProvider> chosen = targetsOf(table, targets, TableJob::defaults);
    List<SyncResult> results =
        job.dryRun()
            .sync(
                chosen,
                target ->
                    new SyncOptions(
                        true,
                        OptionalLong.empty(),
                        true,
                        footers.opensAll(table.spec()),
                        bar.of(job.table(), target.name())));
    return new Findings(
        job.table(), results, CopyEstimate.of(job, chosen, footers.wasAskedForAll(), bar));
  }

  private void record(Findings findings) {
    findings.results().forEach(result -> record(result, findings.estimates()));
    copies.add(findings.table(), findings.estimates());
  }

  private void record(SyncResult result, List<CopyEstimate> estimates) {
    result.error().ifPresent(e -> output().outcome(Exit.of(e)));
    if (json) {
      output()
          .line(
              JsonLine.ofTarget(
                      result.table(),
                      result.target(),
                      result.error().isEmpty() ? "ok" : result.status().label(),
                      result.version(),
                      result.sourceVersion())
                  .error(result.error())
                  .texts("warnings", result.warnings())
                  .copies(estimates)
                  .readers(ReaderVerdict.of(result))
                  .toString());
    } else {
      report.add(result);
      readers.add(result);
    }
  }
}
