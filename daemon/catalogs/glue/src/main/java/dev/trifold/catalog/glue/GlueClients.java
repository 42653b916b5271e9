package dev.trifold.catalog.glue;

import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.ListedTable;
import dev.trifold.catalog.hivetable.HivePublisher;
import dev.trifold.catalog.hivetable.HiveTable;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.spi.Publisher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** Glue's clients. Each is made on first use, and shared by all who reach Glue in the same way. */
final class GlueClients implements Catalog {
  private record Address(
      Optional<String> region, Optional<String> endpoint, Optional<String> role) {}

  private final BiFunction<String, Settings, GlueSettings> parse;
  private final Environment environment;
  private final Map<Address, GlueConnection> connections = new HashMap<>();

  GlueClients(BiFunction<String, Settings, GlueSettings> parse, Environment environment) {
    this.parse = parse;
    this.environment = environment;
  }

  @Override
  public Publisher publisher(String database, Settings settings) {
    GlueSettings glue = parse.apply(database, settings);
    return new HivePublisher(glue.names(), glue.address(), () -> database(glue));
  }

  @Override
  public List<ListedTable> tables(String database, Set<String> formats, Settings settings) {
    return database(parse.apply(database, settings)).sources();
  }

  @Override
  public Optional<ListedTable> table(String database, String name, Settings settings) {
    return database(parse.apply(database, settings)).table(name).flatMap(HiveTable::source);
  }

  @Override
  public synchronized void close() {
    // A method reference here would load the SDK even when there is nothing to close.
    for (GlueConnection connection : connections.values()) {
      connection.close();
    }
  }

  private synchronized GlueDatabase database(GlueSettings settings) {
    GlueConnection connection =
        connections.computeIfAbsent(
            new Address(settings.region(), settings.endpoint(), settings.roleArn()),
            address ->
                new GlueConnection(
                    address.region(), address.endpoint(), address.role(), environment));
    return new GlueDatabase(connection, settings);
  }
}
