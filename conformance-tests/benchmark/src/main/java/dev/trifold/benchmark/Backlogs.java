package dev.trifold.benchmark;

import dev.trifold.cli.BuiltInPlugins;
import dev.trifold.job.Clients;
import dev.trifold.plugins.Format;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Whole processes that catch up on MinIO, with a delay on every request. */
final class Backlogs {
  private static final Duration AS_ON_S3 = Duration.ofMillis(20);
  private static final int FILES = 1000;
  private static final int COMMITS = 300;
  private static final String KEY = "benchmark";
  private static final Location TABLE = Location.parse("s3://lake/table");

  private final Path launcher;
  private final Storage bucket;
  private final SlowRelay relay;
  private final BigTable table;
  private final Set<Path> uploaded = new HashSet<>();

  private Backlogs(Path launcher, Storage bucket, SlowRelay relay, Path scratch)
      throws IOException {
    this.launcher = launcher;
    this.bucket = bucket;
    this.relay = relay;
    this.table =
        new BigTable(
            scratch.resolve("table"), new Contents(scratch.resolve("contents")), FILES, 10);
  }

  static void run(Path launcher, Path minio, Path scratch, int runs)
      throws IOException, InterruptedException {
    int port;
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path data = scratch.resolve("minio");
    Files.createDirectories(data.resolve(TABLE.authority()));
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
    Process server = command.start();
    try (var relay = new SlowRelay(port, AS_ON_S3);
        Clients clients = Clients.forCommand(BuiltInPlugins.ALL)) {
      new Backlogs(launcher, clients.storage(Settings.NONE), relay, scratch).measure(runs);
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  private void measure(int runs) throws IOException, InterruptedException {
    Report.table(
        "Whole processes on MinIO, with " + AS_ON_S3.toMillis() + " ms added to every request",
        "Case",
        "Target",
        "Wall s",
        "CPU s",
        "Requests",
        "Wall ratio");
    List<Format> formats = List.of(Format.ICEBERG, Format.HUDI);
    upload();
    for (Format format : formats) {
      sync(format);
    }
    Map<Format, Double> ofOneCommit = new EnumMap<>(Format.class);
    for (String name :
        List.of("One commit", COMMITS + " appends", COMMITS + " commits, every second a removal")) {
      Map<Format, List<Usage>> usages = new EnumMap<>(Format.class);
      Map<Format, Integer> requests = new EnumMap<>(Format.class);
      for (int run = 0; run < runs; run++) {
        commit(name.startsWith("One") ? 1 : COMMITS, name.endsWith("removal"));
        for (Format format : formats) {
          relay.takeRequests();
          usages.computeIfAbsent(format, key -> new ArrayList<>()).add(sync(format));
          requests.put(format, relay.takeRequests());
        }
      }
      usages.forEach(
          (format, all) -> {
            Usage usage = Usage.median(all);
            double one = ofOneCommit.computeIfAbsent(format, key -> usage.wallSeconds());
            Report.row(
                name,
                format.label(),
                usage.wallSeconds(),
                usage.cpuSeconds(),
                requests.getOrDefault(format, 0),
                usage.wallSeconds() / one);
          });
    }
  }

  private void commit(int commits, boolean withRemovals) throws IOException {
    for (int i = 0; i < commits; i++) {
      if (withRemovals && i % 2 == 1) {
        table.removeOldestFile();
      } else {
        table.append(1);
      }
    }
    upload();
  }

  /** In order of names, so that the commits' times are in order too. */
  private void upload() throws IOException {
    try (Stream<Path> files = Files.walk(table.root())) {
      for (Path file : files.filter(Files::isRegularFile).sorted().filter(uploaded::add).toList()) {
        bucket.write(
            TABLE.resolve(table.root().relativize(file).toString()), Files.readAllBytes(file));
      }
    }
  }

  private Usage sync(Format format) throws IOException, InterruptedException {
    return Usage.of(
        List.of(launcher.toString(), "sync", TABLE.toString(), "--to", format.label()),
        Map.of(
            "AWS_ENDPOINT_URL",
            "http://127.0.0.1:" + relay.port(),
            "AWS_REGION",
            "us-east-1",
            "AWS_ACCESS_KEY_ID",
            KEY,
            "AWS_SECRET_ACCESS_KEY",
            KEY,
            "AWS_EC2_METADATA_DISABLED",
            "true"));
  }
}
