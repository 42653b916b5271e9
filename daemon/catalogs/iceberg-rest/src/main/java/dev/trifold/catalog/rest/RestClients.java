package dev.trifold.catalog.rest;

import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.PublishingKeys;
import dev.trifold.settings.Settings;
import dev.trifold.spi.Publisher;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Each connection is made on first use, and shared by all who reach a catalog in the same way. */
final class RestClients implements Catalog {
  private final Function<Settings, RestSettings> parse;
  private final PublishingKeys keys;
  private final Map<String, String> environment;
  private final Clock clock;
  private final Map<RestSettings, RestConnection> connections = new ConcurrentHashMap<>();

  RestClients(
      Function<Settings, RestSettings> parse,
      PublishingKeys keys,
      Map<String, String> environment,
      Clock clock) {
    this.parse = parse;
    this.keys = keys;
    this.environment = environment;
    this.clock = clock;
  }

  @Override
  public Publisher publisher(String namespace, Settings settings) {
    RestSettings rest = parse.apply(settings);
    return new RestPublisher(
        keys.names(namespace, settings),
        rest.address(),
        () -> new RestNamespace(connections.computeIfAbsent(rest, this::connect), namespace));
  }

  /** The JDK's client ends by itself once nothing refers to it. */
  @Override
  public void close() {
    connections.clear();
  }

  private RestConnection connect(RestSettings settings) {
    var http = new JsonHttp();
    return new RestConnection(settings, http, new BearerTokens(settings, http, environment, clock));
  }
}
