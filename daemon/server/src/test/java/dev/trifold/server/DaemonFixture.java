package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.config.ConfigFile;
import dev.trifold.config.ConfigReader;
import dev.trifold.config.Flags;
import dev.trifold.job.Jobs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Starts daemons on free loopback ports over one bucket, and stops them after each test. */
abstract class DaemonFixture {
  /** Everything under the bucket, followed closely. */
  static final String EAGER =
      """
      discover_every: 50ms
      defaults: {poll: 20ms, to: [iceberg, hudi]}
      prefixes: [s3://lake]
      """;

  final Bucket bucket = new Bucket();
  final DeltaTables tables = bucket.tables();
  @TempDir Path folder;
  Clock clock = Clock.systemUTC();
  Optional<String> token = Optional.empty();

  private final Map<Client, Daemon> daemons = new HashMap<>();

  Client start(String yaml) {
    return launch(yaml, false);
  }

  /** The daemon follows what {@link #configFile} writes later. */
  Client startReloading(String yaml) {
    return launch(yaml, true);
  }

  private Client launch(String yaml, boolean reloading) {
    Flags flags =
        Flags.of(Map.of("--port", List.of("0"), "--registry", List.of(registry().toString())));
    Path path = configFile(yaml);
    var file =
        new ConfigFile(
            path, () -> ConfigReader.load(Optional.of(path), flags, Map.of(), Jobs.PLUGINS));
    Daemon daemon =
        Daemon.start(
            file.read(),
            reloading ? Optional.of(file) : Optional.empty(),
            token,
            real -> bucket.forDaemon(),
            clock);
    var client = new Client(daemon.url());
    daemons.put(client, daemon);
    Client.eventually(() -> assertThat(client.statusOf("GET", "/ready", "")).isEqualTo(200));
    return client;
  }

  void stop(Client client) {
    daemons.remove(client).close();
  }

  Path configFile(String yaml) {
    try {
      return Files.writeString(folder.resolve("trifold.yaml"), yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path registry() {
    return folder.resolve("state/registry.json");
  }

  @AfterEach
  void stopDaemons() {
    daemons.values().forEach(Daemon::close);
  }
}
