package dev.trifold.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.SyncKeys;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that the file and the command line say.
 *
 * @param tables those named one by one, each with only its own template and keys
 * @param discoverEvery the pause between searches for new and dropped tables, if the user set one
 */
public record Config(
    Plugins plugins,
    Settings defaults,
    Map<String, Settings> templates,
    List<TableOrigin> origins,
    Map<Location, Settings> tables,
    HttpSettings http,
    Optional<KafkaSettings> kafka,
    Optional<SqsSettings> sqs,
    int workers,
    Optional<Duration> discoverEvery,
    Location registry,
    boolean jsonLogs) {

  /** Refuses a config that would sync nothing. */
  public Config requireTables() {
    if (origins.isEmpty() && tables.isEmpty()) {
      throw TrifoldException.usage(
          ErrorCode.NO_TABLES,
          "No table or prefix is named.",
          "Name one after the command, or list some under prefixes or tables in the config file.");
    }
    return this;
  }

  /** The keys in which the other config differs, and which a running daemon cannot change. */
  public List<String> restartKeysChangedIn(Config other) {
    return Stream.of(
            Map.entry("http.bind", http.bind().equals(other.http.bind())),
            Map.entry("http.port", http.port() == other.http.port()),
            Map.entry("http.token_file", http.tokenFile().equals(other.http.tokenFile())),
            Map.entry("http.tls_cert", http.tls().isPresent() == other.http.tls().isPresent()),
            Map.entry("kafka", kafka.equals(other.kafka)),
            Map.entry("sqs", sqs.equals(other.sqs)),
            Map.entry("workers", workers == other.workers),
            Map.entry("registry", registry.equals(other.registry)),
            Map.entry("log_format", jsonLogs == other.jsonLogs))
        .filter(same -> !same.getValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** This process's settings, with all that the other config says of tables. */
  public Config withTablesOf(Config other) {
    return new Config(
        plugins,
        other.defaults,
        other.templates,
        other.origins,
        other.tables,
        http,
        kafka,
        sqs,
        workers,
        other.discoverEvery,
        registry,
        jsonLogs);
  }

  /** The prefixes around a table, the innermost first. */
  public List<TableOrigin.Prefix> prefixesOf(Location table) {
    return origins.stream()
        .filter(TableOrigin.Prefix.class::isInstance)
        .map(TableOrigin.Prefix.class::cast)
        .filter(prefix -> prefix.contains(table))
        .sorted(Comparator.comparingInt(prefix -> -prefix.location().path().length()))
        .toList();
  }

  /** Whether the table is named, or lies under a prefix. */
  public boolean covers(Location table) {
    return tables.containsKey(table) || !prefixesOf(table).isEmpty();
  }

  /** Stacks the defaults, the table's origin or prefix, and its own entry. */
  public TableSpec spec(Location table, Optional<TableOrigin> foundIn) {
    Settings shared =
        foundIn
            .or(() -> prefixesOf(table).stream().findFirst())
            .map(TableOrigin::settings)
            .orElse(defaults);
    return specWith(table, shared.and(tables.getOrDefault(table, Settings.NONE)));
  }

  /** A table with settings that are stacked already. */
  public TableSpec specWith(Location table, Settings settings) {
    return new TableSpec(table, settings.get(SyncKeys.to(plugins)).orElse(List.of()), settings);
  }

  /** Reads the settings that may be given over HTTP: no server, no role and no variable. */
  public Settings registered(JsonNode json) {
    return new SettingsReader(plugins, templates, Path.of("")).registered(json);
  }
}
