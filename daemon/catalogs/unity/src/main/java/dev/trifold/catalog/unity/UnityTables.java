package dev.trifold.catalog.unity;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.ListedTable;
import dev.trifold.delta.DeltaProvider;
import dev.trifold.delta.catalog.CommitCatalog;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.settings.LocationInput;
import dev.trifold.settings.Settings;
import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import dev.trifold.store.CredentialVendor.Lease;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists Unity Catalog's Delta tables, and remembers their names, by which it asks for commits. */
final class UnityTables implements Catalog {
  /** Long enough for a request and its retries, and for the clocks to differ. */
  private static final Duration LEASE_MARGIN = Duration.ofMinutes(5);

  /** A table is {@code restricted} if it has a row filter or a column mask. */
  private record Entry(
      String api, String id, String schema, String name, boolean managed, boolean restricted) {}

  private final Map<Location, Entry> entries = new ConcurrentHashMap<>();
  private final Environment environment;
  private @Nullable UnityApi api;

  UnityTables(Environment environment) {
    this.environment = environment;
  }

  @Override
  public List<ListedTable> tables(String schema, Set<String> formats, Settings settings) {
    String server = UnitySettings.apiIn(settings).orElseThrow(UnitySettings::noUrl);
    Set<Location> tables = new LinkedHashSet<>();
    api()
        .listTables(
            settings,
            schema,
            table -> {
              if (table.path("data_source_format").asText().equals("DELTA")) {
                locate(table.path("storage_location"))
                    .filter(tables::add)
                    .ifPresent(
                        location ->
                            entries.put(
                                location,
                                new Entry(
                                    server,
                                    table.path("table_id").asText(),
                                    schema,
                                    table.path("name").asText(),
                                    !table.path("table_type").asText().equals("EXTERNAL"),
                                    isRestricted(table))));
              }
            });
    return tables.stream()
        .map(table -> ListedTable.delta(nameOf(table).orElseThrow(), table))
        .toList();
  }

  @Override
  public Optional<String> nameOf(Location table) {
    return Optional.ofNullable(entries.get(table)).map(Entry::name);
  }

  @Override
  public SourceProvider sourceOf(Location table, Settings settings) {
    return new DeltaProvider(commitsOf(table, settings));
  }

  CommitCatalog commitsOf(Location table, Settings settings) {
    return new Commits(table, settings);
  }

  @Override
  public Optional<Supplier<Lease>> credentialsOf(Location table, Settings settings) {
    return settings.get(UnitySettings.CREDENTIALS).orElse(false)
        ? Optional.of(new Leases(table, settings))
        : Optional.empty();
  }

  @Override
  public void close() {}

  private Optional<Entry> entryOf(Location table, Settings settings, boolean mayList) {
    if (mayList && !entries.containsKey(table)) {
      settings
          .get(UnitySettings.SCHEMA)
          .ifPresent(
              schema ->
                  tables(UnitySettings.schemaName(schema), Set.of(ListedTable.DELTA), settings));
    }
    return Optional.ofNullable(entries.get(table))
        .filter(entry -> UnitySettings.apiIn(settings).equals(Optional.of(entry.api())));
  }

  private synchronized UnityApi api() {
    if (api == null) {
      api = new UnityApi(environment);
    }
    return api;
  }

  private static boolean isRestricted(JsonNode table) {
    return table.hasNonNull("row_filter")
        || table.path("columns").valueStream().anyMatch(column -> column.hasNonNull("mask"));
  }

  /** A view has no location. */
  private static Optional<Location> locate(JsonNode location) {
    return Optional.of(location.asText(""))
        .filter(Location::isAbsolute)
        .map(text -> LocationInput.resolve(text, Path.of(""), Set.of(), remote -> {}));
  }

  /** One table's credentials, renewed before they end. */
  private final class Leases implements Supplier<Lease> {
    private final Location table;
    private final Settings settings;
    private @Nullable Lease held;

    Leases(Location table, Settings settings) {
      this.table = table;
      this.settings = settings;
    }

    @Override
    public synchronized Lease get() {
      if (held == null || held.expires().isBefore(Instant.now().plus(LEASE_MARGIN))) {
        Entry entry =
            entryOf(table, settings, true)
                .orElseThrow(
                    () ->
                        TrifoldException.failed(
                            ErrorCode.CREDENTIALS_MISSING,
                            "Unity Catalog lists no table at "
                                + table.display()
                                + ", so it gives no credentials.",
                            Advice.of("Name its schema in ", UnitySettings.SCHEMA.step(), ".")));
        held = api().credentials(settings, entry.id(), entry.schema() + "." + entry.name());
      }
      return held;
    }
  }

  /** An empty answer is always safe: the log's reader then refuses a catalog-managed table. */
  private final class Commits implements CommitCatalog {
    private final Location table;
    private final Settings settings;

    /** So that an outage of the catalog does not stop a table that has no need of it. */
    private volatile boolean wasUnmanaged;

    /** So that the log of a table that has need of it is not read for that again. */
    private volatile boolean wasManaged;

    Commits(Location table, Settings settings) {
      this.table = table;
      this.settings = settings;
    }

    @Override
    public Optional<Ratified> ratified(BooleanSupplier needsCatalog) {
      try {
        Optional<Entry> found = entryOf(table, settings, !wasUnmanaged);
        found.ifPresent(this::requireUnrestricted);
        Optional<Ratified> answer =
            found
                .filter(Entry::managed)
                .filter(entry -> wasManaged || needsCatalog.getAsBoolean())
                .map(entry -> api().loadTable(settings, entry.schema(), entry.name()))
                .flatMap(this::ratifiedIn);
        wasManaged = answer.isPresent();
        wasUnmanaged = answer.isEmpty();
        return answer;
      } catch (TrifoldException e) {
        if (wasUnmanaged && e.kind() == TrifoldException.Kind.TRANSIENT) {
          return Optional.empty();
        }
        throw e;
      }
    }

    private void requireUnrestricted(Entry entry) {
      String name = entry.schema() + "." + entry.name();
      if (entry.restricted() && !UnitySettings.allowsUnfiltered(settings, name)) {
        throw TrifoldException.unsupported(
            ErrorCode.ACCESS_POLICY,
            name
                + " has a row filter or a column mask in Unity Catalog, and readers of a target would see all of its data.",
            Advice.of("If they may, name it in ", UnitySettings.ALLOW_UNFILTERED.step(), "."));
      }
    }

    /** The name may by now be another table's, so the location is compared. */
    private Optional<Ratified> ratifiedIn(JsonNode loaded) {
      JsonNode properties = loaded.path("metadata").path("properties");
      long head = loaded.path("latest-table-version").asLong(-1);
      if (head < 0
          || !(properties.has("delta.feature.catalogManaged")
              || properties.has("delta.feature.catalogOwned-preview")
              || !loaded.path("commits").isEmpty())
          || !locate(loaded.path("metadata").path("location")).equals(Optional.of(table))) {
        return Optional.empty();
      }
      List<Staged> commits = new ArrayList<>();
      for (JsonNode commit : loaded.path("commits")) {
        commits.add(
            new Staged(
                commit.path("version").asLong(),
                commit.path("file-name").asText(),
                commit.path("file-size").asLong(),
                Instant.ofEpochMilli(commit.path("file-modification-timestamp").asLong())));
      }
      return Optional.of(new Ratified(head, commits));
    }
  }
}
