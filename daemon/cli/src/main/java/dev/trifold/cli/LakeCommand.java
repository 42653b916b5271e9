package dev.trifold.cli;

import dev.trifold.api.Table;
import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.catalog.NameTemplate;
import dev.trifold.config.Config;
import dev.trifold.config.ConfigReader;
import dev.trifold.config.Flags;
import dev.trifold.config.TableOrigin;
import dev.trifold.config.inventory.ConfiguredTables;
import dev.trifold.config.inventory.PrefixSearch;
import dev.trifold.config.inventory.SearchResult;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.TargetChoice;
import dev.trifold.job.output.OutputFolder;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Settings;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.sync.Progress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command over any number of tables: typed ones, those below prefixes, or those of a config. */
abstract class LakeCommand extends TableCommand {
  /** Stands for the target in the result of a failed search. */
  static final String SEARCH = "search";

  @Parameters(
      paramLabel = "<table or prefix>",
      arity = "0..*",
      description =
          "A Delta, Iceberg or Hudi table, or a folder with tables at any depth below it.")
  private List<String> typed = new ArrayList<>();

  @Option(
      names = "--config",
      paramLabel = "<file>",
      description = "Take the tables of the daemon's config file.")
  private @Nullable Path config;

  private final Map<String, Integer> totals = new LinkedHashMap<>();
  private int width = TableTurns.LARGE_AT_ONCE;
  private int tables;
  private boolean searched;

  LakeCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  final boolean takesManyTables() {
    return true;
  }

  /** The command's own flags that make sense beside a config file. */
  abstract Set<String> flagsBesideConfig();

  /** What its own flags set, besides those of {@link #keys}. */
  Settings ownSettings() {
    return Settings.NONE;
  }

  /** Whether to work on a table that is paused in the daemon. */
  boolean takesPaused(TargetChoice table) {
    return false;
  }

  /** Reports a place that cannot be searched, or that holds no table. */
  abstract void searchFailed(Location place, TrifoldException error);

  /** Each table once, in the order of the arguments, and below a prefix in that of the paths. */
  final List<TargetChoice> choose(Clients clients, List<TargetProvider> named) {
    Settings given = flags().settings().and(ownSettings());
    List<TargetChoice> chosen =
        config == null ? typedTables(clients, given) : configuredTables(config, clients, given);
    tables = chosen.size();
    requireOwnOutputs(chosen, plugins.targets().get(0));
    return chosen.stream().map(table -> table.naming(named)).toList();
  }

  private static void requireOwnOutputs(List<TargetChoice> chosen, TargetProvider any) {
    Map<Location, Location> owners = new HashMap<>();
    for (OutputFolder output :
        chosen.stream()
            .flatMap(table -> table.job().output().stream())
            .filter(each -> !each.lacksPrefix())
            .toList()) {
      Location other = owners.put(output.folderOf(any), output.table());
      if (other != null) {
        throw TrifoldException.usage(
            ErrorCode.OUTPUT_TAKEN,
            other.display()
                + " and "
                + output.table().display()
                + " would share the output "
                + output.folderOf(any).display()
                + ".",
            "Tell them apart with " + NameTemplate.CHOICES + ".");
      }
    }
  }

  /** Works on several tables at once, and reports on the caller's thread, in their order. */
  final <T> void forEach(
      List<TargetChoice> chosen, Function<TargetChoice, T> work, Consumer<T> report) {
    var turns = new TableTurns(width);
    boolean isRemote = chosen.stream().anyMatch(table -> !table.job().table().isLocal());
    // The caller works too. All tables are queued at once, so that a large one idles no thread.
    ExecutorService threads =
        Executors.newFixedThreadPool((isRemote ? TableTurns.AT_ONCE : width) - 1);
    Thread ticker = ProgressBar.ticker(spec(), () -> turns.describe(chosen.size()));
    try {
      if (chosen.size() > 1 || !hasProgressBar()) {
        ticker.start();
      }
      new ParallelCalls(chosen.size() > 1 ? threads : Runnable::run, chosen.size())
          .ahead(chosen, table -> turns.run(table, work))
          .forEachRemaining(report);
    } finally {
      ticker.interrupt();
      threads.shutdownNow();
    }
  }

  /** Whether the work on one table shows its own progress. */
  boolean hasProgressBar() {
    return false;
  }

  /** The table as the Java API has it, with its progress on a bar. */
  static Table open(TargetChoice table, ProgressBar bar) {
    return new Table(table, label -> bar.of(table.job().table(), label));
  }

  static Table open(TargetChoice table) {
    return new Table(table, label -> Progress.NONE);
  }

  /** Counts one target's outcome towards the totals. */
  final void count(String outcome) {
    totals.merge(outcome, 1, Integer::sum);
  }

  /** For more than one plain table. */
  final void printTotals(Output output) {
    if (searched || tables > 1) {
      output.line(
          "Total: "
              + Text.count(tables, "table")
              + (totals.isEmpty()
                  ? ""
                  : totals.entrySet().stream()
                      .map(total -> total.getValue() + " " + total.getKey())
                      .collect(Collectors.joining(", ", "; targets: ", ""))));
    }
  }

  private List<TargetChoice> typedTables(Clients clients, Settings access) {
    if (typed.isEmpty() && flags().databases().isEmpty()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "No table is given.",
          "Name a table's folder, such as examples/bike_trips.");
    }
    Map<Location, Settings> found = new LinkedHashMap<>();
    List<Location> places = typed.stream().map(plugins::locate).toList();
    Iterator<Boolean> areTables =
        clients.calls().map(places, place -> isTable(clients, access, place)).iterator();
    for (int i = 0; i < places.size(); i++) {
      if (areTables.next() || !addBelow(typed.get(i), clients, access, found)) {
        // What is neither a table nor a prefix is opened as a table, which says what is wrong.
        found.putIfAbsent(withoutMetadataFolder(clients, access, places.get(i)), access);
      }
    }
    for (CatalogDatabase database : flags().databases()) {
      searched = true;
      for (Location table : clients.tablesIn(database, access)) {
        found.putIfAbsent(
            table,
            clients
                .nameIn(database, table)
                .map(name -> NameTemplate.named(database.name(), name, access))
                .orElse(access));
      }
    }
    return found.entrySet().stream()
        .map(
            table ->
                new TargetChoice(
                    clients.job(table.getKey(), table.getValue()), Optional.empty(), List.of()))
        .toList();
  }

  /** Returns whether the place has any table below it. */
  private boolean addBelow(
      String place, Clients clients, Settings access, Map<Location, Settings> found) {
    Config lake =
        ConfigReader.load(
            Optional.empty(),
            new Flags(List.of(place), Map.of(), access, List.of()),
            Map.of(),
            plugins);
    var prefix = (TableOrigin.Prefix) lake.origins().get(0);
    SearchResult result = new PrefixSearch(prefix, clients).run(table -> false);
    if (result.tables().isEmpty()) {
      return false;
    }
    searched = true;
    result.errors().forEach(error -> searchFailed(prefix.location(), error));
    result
        .tables()
        .forEach(
            table -> found.putIfAbsent(table, lake.spec(table, Optional.of(prefix)).settings()));
    return true;
  }

  /** A table may itself be called metadata, so only the storage can tell. */
  private Location withoutMetadataFolder(Clients clients, Settings access, Location place) {
    boolean isInside =
        plugins.sources().stream().anyMatch(source -> source.metadataFolder().equals(place.name()))
            && !isTable(clients, access, place)
            && isTable(clients, access, place.parent());
    return isInside ? place.parent() : place;
  }

  /** A place that cannot be asked counts as a table, so that the error is told once, as its own. */
  private static boolean isTable(Clients clients, Settings access, Location place) {
    try {
      return clients.isTable(place, access);
    } catch (TrifoldException e) {
      return true;
    }
  }

  private List<TargetChoice> configuredTables(Path file, Clients clients, Settings given) {
    requireNoSettings();
    Config loaded =
        ConfigReader.load(Optional.of(file), Flags.NONE, System.getenv(), plugins).requireTables();
    searched = true;
    width = Math.min(width, loaded.workers());
    List<TargetChoice> chosen = new ArrayList<>();
    ConfiguredTables.of(loaded, clients, this::searchFailed)
        .forEach(
            (table, paused) -> {
              var found =
                  new TargetChoice(
                      clients.job(table.location(), table.settings().and(given)),
                      Optional.of(table.named()),
                      List.of());
              if (!paused || takesPaused(found)) {
                chosen.add(found);
              }
            });
    return chosen;
  }

  /**
   * The config file holds the tables and their settings, and a flag beside it must not be lost
   * silently.
   */
  private void requireNoSettings() {
    Stream<String> flags =
        spec().commandLine().getParseResult().matchedOptions().stream()
            .map(OptionSpec::longestName)
            .filter(
                flag ->
                    !flag.equals("--config")
                        && !flag.equals(Output.VERBOSE)
                        && !flagsBesideConfig().contains(flag));
    Optional<String> extra = Stream.concat(typed.stream(), flags).findFirst();
    if (extra.isPresent()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          extra.get() + " cannot be given with --config.",
          "Put it in the config file.");
    }
  }
}
