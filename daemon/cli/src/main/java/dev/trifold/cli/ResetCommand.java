package dev.trifold.cli;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.TargetChoice;
import dev.trifold.plugins.Plugins;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trifold reset}. */
@Command(
    name = "reset",
    sortOptions = false,
    description =
        "Remove the metadata and the copies that Trifold wrote for the targets named by --to. The source stays as it is.")
final class ResetCommand extends LakeCommand {

  @Mixin private TargetsOption targets = new TargetsOption();

  @Mixin private Confirmation confirmation;

  @Option(
      names = "--unpublish",
      description = "First remove the entries that Trifold made in the catalogs that are given.")
  private boolean unpublish;

  private boolean removedAny;

  ResetCommand(Plugins plugins, InputStream answers) {
    super(plugins);
    this.confirmation = new Confirmation(answers);
  }

  @Override
  boolean usesCatalogs() {
    return true;
  }

  @Override
  Set<String> flagsBesideConfig() {
    return Set.of("--to", "--yes", "--unpublish");
  }

  @Override
  boolean takesPaused(TargetChoice table) {
    output().line(Output.nameOf(table.job().table()) + ": skipped, since it is paused");
    return false;
  }

  @Override
  void searchFailed(Location place, TrifoldException error) {
    report(new TargetRemoval(place, SEARCH, false, List.of(), List.of(error)));
  }

  @Override
  public Integer call() throws IOException {
    List<TargetProvider> named = targets.chosen(plugins);
    if (named.isEmpty()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "reset needs to be told what to remove.",
          "Add --to with any of " + String.join(",", plugins.targetNames()) + ".");
    }
    try (Clients clients = Clients.forCommand(plugins)) {
      List<TargetChoice> tables = choose(clients, targets.chosen(plugins));
      requireCatalogsOnlyToUnpublish(tables);
      List<TargetRef> affected = new ArrayList<>();
      forEach(
          tables,
          table ->
              table.targets().stream()
                  .map(table.job()::target)
                  .filter(target -> !catalogsOf(table).isEmpty() || target.admin().exists())
                  .toList(),
          affected::addAll);
      if (affected.isEmpty()) {
        requireATable(tables);
      } else {
        confirm(affected);
      }
      forEach(
          tables,
          table ->
              table.targets().stream()
                  .map(target -> TargetRemoval.run(table.job().target(target), catalogsOf(table)))
                  .toList(),
          outcomes -> outcomes.forEach(this::report));
      if (unpublish && !removedAny && output().exitStatus() == 0) {
        requireATable(tables);
      }
    }
    printTotals(output());
    return output().exitStatus();
  }

  private List<Publisher> catalogsOf(TargetChoice table) {
    return unpublish ? table.job().publishers() : List.of();
  }

  private void requireCatalogsOnlyToUnpublish(List<TargetChoice> tables) {
    if (unpublish
        && !tables.isEmpty()
        && tables.stream().allMatch(table -> table.job().publishers().isEmpty())) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "--unpublish needs to be told which catalogs.",
          "Add the catalog flags or the --config that the tables were synced with.");
    }
    if (!unpublish && !plugins.publishingTo(flags().settings()).isEmpty()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "reset changes a catalog only with --unpublish.",
          "Add that, or leave out the catalog's flags.");
    }
  }

  /** Tells a mistyped path from a table that has nothing to remove. */
  private static void requireATable(List<TargetChoice> tables) {
    tables.stream().limit(1).forEach(table -> table.job().source().poll(Optional.empty()));
  }

  private void confirm(List<TargetRef> present) throws IOException {
    confirmation.require(
        "Remove the "
            + present.stream().map(TargetRef::name).distinct().collect(Collectors.joining(" and "))
            + " metadata of "
            + Confirmation.naming(
                present.stream().map(target -> target.place().table()).distinct().toList())
            + (unpublish
                ? ", with its history, tags and catalog entries?"
                : ", with its history and tags?"),
        spec());
  }

  private void report(TargetRemoval removal) {
    removedAny |= removal.removedAny();
    count(removal.label());
    removal.print(output());
  }
}
