package dev.trifold.api;

import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.SyncKeys;
import dev.trifold.job.TableJob;
import dev.trifold.job.TargetChoice;
import dev.trifold.job.TypedSettings;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.sync.Progress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Syncs tables from Java. Safe for many threads, and beside other processes that sync the same
 * tables.
 *
 * <pre>{@code
 * try (Trifold trifold = Trifold.create()) {
 *   for (SyncReport report : trifold.sync("s3://lake/orders", TargetFormat.ICEBERG)) {
 *     System.out.println(report.status() + " " + report.version());
 *   }
 * }
 * }</pre>
 */
public final class Trifold implements AutoCloseable {
  private final Clients clients;
  private final Settings settings;

  private Trifold(Plugins plugins, Settings settings) {
    this.clients = Clients.forCommand(plugins);
    this.settings = settings;
  }

  /** Makes a client with default settings, and each cloud's default credentials. */
  public static Trifold create() {
    return builder().build();
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Names a table. Calls no store.
   *
   * @param location a local path, or a location in a store whose artifact is on the class path
   * @throws IllegalArgumentException if the text is not a location
   */
  public Table table(String location) {
    TableJob job =
        orIllegalArgument(() -> clients.job(clients.plugins().locate(location), settings));
    return new Table(new TargetChoice(job, Optional.empty(), List.of()), target -> Progress.NONE);
  }

  /** Short for {@code table(table).to(targets).sync()}. */
  public List<SyncReport> sync(String table, TargetFormat... targets) {
    return orIllegalArgument(table(table).to(targets)::sync);
  }

  /** Short for {@code table(table).to(targets).check()}. */
  public List<CheckReport> check(String table, TargetFormat... targets) {
    return orIllegalArgument(table(table).to(targets)::check);
  }

  /** Short for {@code table(table).to(targets).status()}. */
  public List<StatusReport> status(String table, TargetFormat... targets) {
    return orIllegalArgument(table(table).to(targets)::status);
  }

  /** Short for {@code table(table).to(targets).verify()}. */
  public List<VerifyReport> verify(String table, TargetFormat... targets) {
    return orIllegalArgument(table(table).to(targets)::verify);
  }

  /** Frees threads and connections. Credentials that were given stay open. */
  @Override
  public void close() {
    clients.close();
  }

  private static <T> T orIllegalArgument(Supplier<T> call) {
    try {
      return call.get();
    } catch (TrifoldException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Which data files Iceberg gets corrected copies of. */
  public enum Copies {
    NEVER,
    /** Those that its readers would misread or throw on. */
    NEEDED,
    /** All that are not as Iceberg's own writers make them. */
    ALL
  }

  /** The settings of a client. They hold for every table that it syncs. */
  public static final class Builder {
    private final Map<String, String> values = new LinkedHashMap<>();
    private final Map<String, String> endpoints = new LinkedHashMap<>();
    private final Map<String, String> databases = new LinkedHashMap<>();
    private final Map<String, String> variables = new HashMap<>(System.getenv());
    private final List<Object> credentials = new ArrayList<>();

    private Builder() {}

    /** The address of {@code s3}, {@code glue}, {@code hive}, {@code rest} or {@code unity}. */
    public Builder endpoint(String service, String url) {
      endpoints.put(service, url);
      return this;
    }

    /**
     * Stands in for a cloud's default credentials.
     *
     * @param provider AWS's {@code AwsCredentialsProvider}, Azure's {@code TokenCredential} or
     *     Google's {@code GoogleCredentials}
     */
    public Builder credentials(Object provider) {
      credentials.add(provider);
      return this;
    }

    /**
     * Stands in for an environment variable of Azure, Google Cloud Storage, HDFS, a REST catalog or
     * Unity Catalog, such as {@code AZURE_STORAGE_CONNECTION_STRING} or {@code UNITY_TOKEN}.
     */
    public Builder variable(String name, String value) {
      variables.put(name, value);
      return this;
    }

    /** Keeps the targets there, and writes nothing beside the table. Takes {@code {table}}. */
    public Builder output(String location) {
      return set("output", location);
    }

    public Builder copies(Copies files) {
      return set(SyncKeys.REWRITE.key(), files.name());
    }

    /** Registers the targets in a database of {@code glue}, {@code hive} or {@code rest}. */
    public Builder catalog(String service, String database) {
      databases.put(service, database);
      return this;
    }

    /** Sets any of a table's keys of the config file, such as {@code s3.region}. */
    public Builder set(String key, String value) {
      values.put(key, value);
      return this;
    }

    /**
     * Calls no store and no catalog.
     *
     * @throws IllegalArgumentException if a setting is wrong, or no artifact takes it
     */
    public Trifold build() {
      return orIllegalArgument(this::open);
    }

    private Trifold open() {
      Plugins plugins =
          Plugins.installed(new Environment(Map.copyOf(variables), List.copyOf(credentials)));
      credentials.forEach(plugins::requireTaker);
      Map<String, String> all = new LinkedHashMap<>(values);
      endpoints.forEach(
          (service, url) ->
              all.put(
                  TypedSettings.keyOf(service, Set.of("endpoint", "uri", "url"), plugins), url));
      databases.forEach(
          (service, name) ->
              all.put(
                  TypedSettings.keyOf(service, Set.of("database", "namespace"), plugins), name));
      return new Trifold(plugins, TypedSettings.parse(all, plugins));
    }
  }
}
