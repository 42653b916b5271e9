package dev.trifold.catalog.rest;

import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.ListedTable;
import dev.trifold.catalog.PublishingKeys;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.spi.Publisher;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Each connection is made on first use, and shared by all who reach a catalog in the same way. */
final class RestClients implements Catalog {
  private final Function<Settings, RestSettings> parse;
  private final PublishingKeys keys;
  private final Environment environment;
  private final Map<RestSettings, RestSession> connections = new ConcurrentHashMap<>();

  RestClients(
      Function<Settings, RestSettings> parse, PublishingKeys keys, Environment environment) {
    this.parse = parse;
    this.keys = keys;
    this.environment = environment;
  }

  @Override
  public Publisher publisher(String namespace, Settings settings) {
    RestSettings rest = parse.apply(settings);
    return new RestPublisher(
        keys.names(namespace, settings), rest.address(), () -> open(namespace, rest));
  }

  /** Only a load tells where a table is, so each costs a request. */
  @Override
  public List<ListedTable> tables(String namespace, Set<String> formats, Settings settings) {
    RestNamespace opened = open(namespace, parse.apply(settings));
    return formats.contains(ListedTable.ICEBERG)
        ? opened.names().stream().flatMap(name -> opened.source(name).stream()).toList()
        : List.of();
  }

  @Override
  public Optional<ListedTable> table(String namespace, String name, Settings settings) {
    return open(namespace, parse.apply(settings)).source(name);
  }

  @Override
  public void close() {
    connections.values().forEach(RestSession::close);
    connections.clear();
  }

  private RestNamespace open(String namespace, RestSettings rest) {
    return new RestNamespace(
        connections.computeIfAbsent(rest, key -> new RestSession(key, environment)), namespace);
  }
}
