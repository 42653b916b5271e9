package dev.trifold.cli;

import dev.trifold.api.SyncReport;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.DeletedRows;
import dev.trifold.job.JsonLine;
import dev.trifold.job.TableJob;
import dev.trifold.job.TargetChoice;
import dev.trifold.plugins.Plugins;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trifold purge}. */
@Command(
    name = "purge",
    sortOptions = false,
    description = {
      "Sync each target that a table has, and drop all of its history, tags and leftovers.",
      "Then list the files of the source that still hold deleted rows."
    })
final class PurgeCommand extends LakeCommand {
  /** What happened to one table. */
  private record Purged(
      Location table,
      SourceProvider kind,
      List<SyncResult> targets,
      Optional<DeletedRows> source,
      Optional<TrifoldException> error) {}

  @Mixin private TargetsOption targets = new TargetsOption();

  @Option(names = "--json", description = "Print one JSON object a line for each table and target.")
  private boolean json;

  @Mixin private Confirmation confirmation;

  PurgeCommand(Plugins plugins, InputStream answers) {
    super(plugins);
    this.confirmation = new Confirmation(answers);
  }

  @Override
  boolean usesCatalogs() {
    return true;
  }

  @Override
  Set<String> flagsBesideConfig() {
    return Set.of("--to", "--yes", "--json");
  }

  @Override
  boolean takesPaused(TargetChoice table) {
    return true;
  }

  @Override
  void searchFailed(Location place, TrifoldException error) {
    report(
        new Purged(
            place, plugins.sources().get(0), List.of(), Optional.empty(), Optional.of(error)));
  }

  @Override
  public Integer call() throws IOException {
    try (Clients clients = Clients.forCommand(plugins)) {
      List<TargetChoice> tables = choose(clients, targets.chosen(plugins));
      // A scheduled job has nobody to ask, and all that goes is derived from the table.
      if (!tables.isEmpty() && Output.isTerminal()) {
        confirmation.require(
            "Drop all history and tags of the targets of "
                + Confirmation.naming(tables.stream().map(table -> table.job().table()).toList())
                + "?",
            spec());
      }
      forEach(tables, this::purge, this::report);
    }
    if (!json) {
      printTotals(output());
    }
    return output().exitStatus();
  }

  /**
   * A target that cannot follow has rows that the source may have deleted, so it is withdrawn at
   * once.
   */
  private Purged purge(TargetChoice table) {
    TableJob job = table.job();
    SyncOptions options =
        job.options().doing(SyncOptions.Task.PURGE).withdrawingAfter(Optional.of(Duration.ZERO));
    List<SyncResult> results = List.of();
    try {
      List<TargetProvider> present = table.withDropped().stream().filter(job::has).toList();
      results = present.isEmpty() ? results : job.sync(present, target -> options);
      return new Purged(
          job.table(),
          job.sources().lastKnown(),
          results,
          Optional.of(DeletedRows.in(job)),
          Optional.empty());
    } catch (TrifoldException e) {
      return new Purged(
          job.table(), job.sources().lastKnown(), results, Optional.empty(), Optional.of(e));
    }
  }

  private void report(Purged purged) {
    purged.targets().forEach(this::report);
    purged.error().ifPresent(e -> output().outcome(Exit.of(e)));
    List<Location> withVectors = purged.source().map(DeletedRows::withVectors).orElse(List.of());
    List<Location> unvacuumed = purged.source().map(DeletedRows::unvacuumed).orElse(List.of());
    if (json) {
      output()
          .line(
              new JsonLine(purged.table())
                  .text("target", Optional.of(purged.kind().name()))
                  .error(purged.error())
                  .texts(
                      "files_with_deleted_rows",
                      withVectors.stream().map(Location::display).toList())
                  .texts("files_not_vacuumed", unvacuumed.stream().map(Location::display).toList())
                  .toString());
      return;
    }
    String subject = Output.nameOf(purged.table()) + " (" + purged.kind().name() + "): ";
    purged.error().ifPresent(e -> output().error(purged.table(), purged.kind().name(), e, ""));
    list(
        subject
            + "deletion vectors only hide the deleted rows of %s. "
            + purged.kind().compaction()
            + ", and then "
            + purged.kind().cleanUp()
            + ":",
        withVectors);
    list(subject + purged.kind().cleanUp() + " has yet to delete %s:", unvacuumed);
    if (purged.error().isEmpty() && withVectors.isEmpty() && unvacuumed.isEmpty()) {
      output().line(subject + "no data file holds a deleted row");
    }
  }

  private void report(SyncResult result) {
    count(result.error().isEmpty() ? "purged" : result.status().label());
    if (json || result.error().isPresent() || result.catalogError().isPresent()) {
      new SyncPrinter(output(), plugins, json, false).print(new SyncReport(result, false));
    } else {
      output()
          .line(
              Output.nameOf(result.table())
                  + " ("
                  + result.target()
                  + "): purged, and holds only version "
                  + result.version().orElseThrow());
      output().warnings(result.table(), result.target(), result.warnings());
    }
  }

  private void list(String heading, List<Location> files) {
    if (!files.isEmpty()) {
      int at = heading.lastIndexOf("%s");
      output()
          .line(
              heading.substring(0, at)
                  + Text.count(files.size(), "file")
                  + heading.substring(at + 2));
      files.forEach(file -> output().line("  " + Output.nameOf(file)));
    }
  }
}
