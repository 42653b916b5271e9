package dev.trifold.benchmark;

import static java.util.Objects.requireNonNull;

import dev.trifold.cli.BuiltInPlugins;
import dev.trifold.job.Clients;
import dev.trifold.settings.Settings;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** MinIO on loopback. The product reaches it with a delay on every request, and we with none. */
final class SlowMinio implements AutoCloseable {
  static final Duration DELAY = Duration.ofMillis(20);
  static final Location BUCKET = Location.parse("s3://lake");

  private static final String KEY = "benchmark";

  private final Process server;
  private final SlowRelay relay;
  private final Clients clients = Clients.forCommand(BuiltInPlugins.ALL);
  private final Set<Path> uploaded = new HashSet<>();

  SlowMinio(Path minio, Path scratch) throws IOException {
    int port;
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path data = scratch.resolve("minio");
    Files.createDirectories(data.resolve(BUCKET.authority()));
    var command =
        new ProcessBuilder(
                minio.toString(), "server", "--address", "127.0.0.1:" + port, data.toString())
            .redirectErrorStream(true)
            .redirectOutput(scratch.resolve("minio.log").toFile());
    command
        .environment()
        .putAll(
            Map.of(
                "HOME",
                scratch.toString(),
                "MINIO_ROOT_USER",
                KEY,
                "MINIO_ROOT_PASSWORD",
                KEY,
                "MINIO_BROWSER",
                "off",
                "MINIO_UPDATE",
                "off"));
    System.setProperty("aws.accessKeyId", KEY);
    System.setProperty("aws.secretAccessKey", KEY);
    System.setProperty("aws.region", "us-east-1");
    System.setProperty("aws.endpointUrl", "http://127.0.0.1:" + port);
    relay = new SlowRelay(port, DELAY);
    server = command.start();
  }

  /** For the product's process. */
  Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL",
        "http://127.0.0.1:" + relay.port(),
        "AWS_REGION",
        "us-east-1",
        "AWS_ACCESS_KEY_ID",
        KEY,
        "AWS_SECRET_ACCESS_KEY",
        KEY,
        "AWS_EC2_METADATA_DISABLED",
        "true");
  }

  /** The product's, since the last time this was asked. */
  int takeRequests() {
    return relay.takeRequests();
  }

  /**
   * Uploads a folder's new files: the data, and then the logs in order, so that their times are
   * too.
   */
  void upload(Path folder, Location to) throws IOException {
    Storage bucket = clients.storage(Settings.NONE);
    try (Stream<Path> files = Files.walk(folder)) {
      Map<Boolean, List<Path>> byKind =
          files
              .filter(Files::isRegularFile)
              .sorted()
              .filter(uploaded::add)
              .collect(Collectors.partitioningBy(file -> file.toString().endsWith(".json")));
      for (boolean isLog : List.of(false, true)) {
        clients
            .calls(isLog ? 1 : 16)
            .map(
                requireNonNull(byKind.get(isLog)),
                file -> {
                  bucket.write(
                      to.resolve(folder.relativize(file).toString()),
                      new LocalStorage().read(Location.of(file)));
                  return file;
                });
      }
    }
  }

  @Override
  public void close() throws IOException {
    clients.close();
    relay.close();
    server.destroyForcibly().onExit().join();
  }
}
