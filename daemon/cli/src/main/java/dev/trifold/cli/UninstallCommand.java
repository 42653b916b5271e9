package dev.trifold.cli;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.TableJob;
import dev.trifold.job.TargetChoice;
import dev.trifold.plugins.Plugins;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code trifold uninstall}. */
@Command(
    name = "uninstall",
    sortOptions = false,
    description =
        "Remove every target of these tables, paused ones too, and their entries in the catalogs that are given. The sources stay as they are.")
final class UninstallCommand extends LakeCommand {
  private static final Set<ErrorCode> SOMEONE_ELSES =
      Set.of(ErrorCode.FOREIGN_TABLE, ErrorCode.OUTPUT_TAKEN);

  @Mixin private Confirmation confirmation;

  UninstallCommand(Plugins plugins, InputStream answers) {
    super(plugins);
    this.confirmation = new Confirmation(answers);
  }

  @Override
  boolean usesCatalogs() {
    return true;
  }

  @Override
  Set<String> flagsBesideConfig() {
    return Set.of("--yes");
  }

  @Override
  boolean takesPaused(TargetChoice table) {
    return true;
  }

  @Override
  void searchFailed(Location place, TrifoldException error) {
    count("failed");
    output().error(place, SEARCH, error, "Its tables are skipped.");
    output().outcome(Exit.FAILED);
  }

  @Override
  public Integer call() throws IOException {
    try (Clients clients = Clients.forCommand(plugins)) {
      List<TargetChoice> tables = choose(clients, List.of());
      if (!tables.isEmpty()) {
        confirmation.require(
            "Remove every target of "
                + Confirmation.naming(tables.stream().map(table -> table.job().table()).toList())
                + ", with its history, tags, copies and catalog entries?",
            spec());
      }
      forEach(tables, UninstallCommand::remove, removals -> removals.forEach(this::report));
    }
    printTotals(output());
    return output().exitStatus();
  }

  /** A table with an output may have targets beside it too, from before it had one. */
  private static List<TargetRemoval> remove(TargetChoice table) {
    TableJob job = table.job();
    List<TargetRemoval> removals = new ArrayList<>();
    for (TargetProvider target : job.possible()) {
      removals.add(TargetRemoval.run(job.target(target), job.publishers()));
    }
    if (job.output().isPresent()) {
      job.withoutOutput()
          .besides(List.of())
          .forEach(
              target ->
                  removals.add(
                      TargetRemoval.run(job.withoutOutput().target(target), job.publishers())));
    }
    if (removals.stream()
        .allMatch(removal -> !removal.removedAny() && removal.errors().isEmpty())) {
      removals.add(whyNothing(job));
    }
    return removals;
  }

  /** Tells a mistyped path from a table that has nothing to remove. */
  private static TargetRemoval whyNothing(TableJob job) {
    try {
      job.source().poll(Optional.empty());
      return new TargetRemoval(job.table(), "every target", false, List.of(), List.of());
    } catch (TrifoldException e) {
      return new TargetRemoval(job.table(), "source", false, List.of(), List.of(e));
    }
  }

  private void report(TargetRemoval removal) {
    Optional<TrifoldException> foreign =
        removal.errors().stream().filter(e -> SOMEONE_ELSES.contains(e.errorCode())).findAny();
    if (foreign.isPresent()) {
      count("skipped");
      output()
          .line(
              Output.nameOf(removal.table())
                  + " ("
                  + removal.target()
                  + "): skipped: "
                  + foreign.get().problem());
    } else if (removal.removedAny()
        || !removal.errors().isEmpty()
        || !plugins.targetNames().contains(removal.target())) {
      count(removal.label());
      removal.print(output());
    }
  }
}
