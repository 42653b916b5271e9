package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.cli.logging.Logging;
import dev.trifold.delta.TestTable;
import dev.trifold.settings.Durations;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import dev.trifold.testing.Launcher;
import dev.trifold.testing.Minio;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/**
 * Two daemons that share a registry, of which one is killed again and again while both take
 * changes.
 */
@Tag("minio")
class MinioReplicasIT {
  private static final int KILLS = Integer.getInteger("replicas.kills", 4);
  private static final int TABLES = 6;
  private static final String API = "/api/v1/tables";
  private static final String LOAD = "/iceberg/v1/namespaces/sales/tables/";

  private final Storage memory = new MemoryStorage(Clock.systemUTC());
  private final TestTable orders =
      TestTable.create(memory, Location.parse("s3://lake/sales/orders"));
  private final AtomicBoolean going = new AtomicBoolean(true);
  private final AtomicReferenceArray<ServedDaemon> daemons = new AtomicReferenceArray<>(2);

  @TempDir Path folder;
  @AutoClose private Minio minio;
  @AutoClose private Launcher launcher;
  @AutoClose private S3Client s3;

  @BeforeEach
  void startTwo() throws Exception {
    Logging.configure(false, false, false);
    minio = new Minio(folder.resolve("minio"));
    launcher = new Launcher(folder).with(minio.environment());
    s3 =
        PlainS3.client(
            minio.endpoint(), AwsBasicCredentials.create(Minio.ROOT_KEY, Minio.ROOT_SECRET));
    s3.createBucket(bucket -> bucket.bucket("lake"));
    upload(orders.commitFile(0));
    for (int i = 0; i < TABLES; i++) {
      upload(TestTable.create(memory, Location.parse("s3://lake/sales/t" + i)).commitFile(0));
    }
    Files.writeString(
        folder.resolve("trifold.yaml"),
        """
        registry: s3://lake/_trifold/registry.json
        defaults: {poll: 1h}
        prefixes: [{path: s3://lake/sales, exclude: t5}]
        """);
    daemons.set(0, start());
    daemons.set(1, start());
  }

  @Test
  void eachFollowsTheOthersRegistrationsPausesNamesAndRemovals() throws Exception {
    ServedDaemon first = daemons.get(0);
    ServedDaemon second = daemons.get(1);
    assertThat(
            List.of(
                first.send("POST", API, "{\"path\":\"s3://lake/sales/t5\"}"),
                first.send("POST", API + "/sales.t0/pause", ""),
                second.send("PATCH", API + "/sales.t1", "{\"name\":\"returns\"}"),
                second.send("DELETE", API + "/sales.t2", "")))
        .allMatch(status -> status / 100 == 2);

    for (ServedDaemon daemon : List.of(first, second)) {
      daemon.await(API + "/sales.t0", table -> table.path("state").asText().equals("paused"));
      daemon.await(LOAD + "t5", table -> table.has("metadata"));
      daemon.await(
          LOAD + "returns", table -> table.at("/metadata/location").asText().contains("/t1/"));
      daemon.await(LOAD + "t2", reply -> reply.at("/error/code").asInt() == 404);
    }
  }

  @Test
  void killsLoseNoChangeAndLeaveNoLoadStale() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      Future<Integer> loads = threads.submit(this::commitAndLoad);
      List<Future<Integer>> changes =
          IntStream.range(0, 4)
              .mapToObj(table -> threads.submit(() -> keepChanging(table)))
              .toList();
      var random = new Random(24);
      for (int kill = 0; kill < KILLS; kill++) {
        Thread.sleep(1000 + random.nextInt(1500));
        daemons.get(1).kill();
        daemons.set(1, start());
      }
      going.set(false);

      assertThat(loads.get()).isGreaterThan(KILLS);
      for (int table = 0; table < changes.size(); table++) {
        Duration kept = Duration.ofMinutes(changes.get(table).get());
        for (ServedDaemon daemon : List.of(daemons.get(0), daemons.get(1))) {
          daemon.await(
              API + "/sales.t" + table,
              shown -> Durations.parse(shown.path("poll").asText("0s")).equals(kept));
        }
      }
    } finally {
      going.set(false);
      threads.shutdownNow();
    }
  }

  /**
   * Raises one table's setting through each daemon in turn. No other's write may take a value back.
   */
  private int keepChanging(int table) throws Exception {
    int stored = 0;
    for (int value = 1; ; value++) {
      assertThat(storedSetting(table)).isGreaterThanOrEqualTo(stored);
      try {
        if (daemons
                .get(value % 2)
                .send("PATCH", API + "/sales.t" + table, "{\"poll\":\"" + value + "m\"}")
            == 200) {
          stored = value;
          if (!going.get()) {
            return stored;
          }
        }
      } catch (IOException e) {
        assertThat(value % 2).as("only the killed daemon may be silent").isOne();
      }
      Thread.sleep(200);
    }
  }

  private int storedSetting(int table) throws IOException {
    try {
      return new ObjectMapper()
          .readTree(
              s3.getObjectAsBytes(get -> get.bucket("lake").key("_trifold/registry.json"))
                  .asByteArray())
          .get("tables")
          .valueStream()
          .filter(entry -> entry.get("path").asText().endsWith("/t" + table))
          .mapToInt(entry -> Integer.parseInt(entry.at("/settings/poll").asText().replace("m", "")))
          .findAny()
          .orElse(0);
    } catch (NoSuchKeyException e) {
      return 0;
    }
  }

  /** Gives the number of loads that the daemon which is killed has answered. */
  private int commitAndLoad() throws Exception {
    int answered = 0;
    while (going.get()) {
      upload(orders.location().resolve(orders.append(1).get(0)));
      upload(orders.commitFile(orders.version()));
      try {
        assertThat(versionAt(daemons.get(1))).isEqualTo(orders.version());
        answered++;
      } catch (IOException e) {
        Thread.sleep(200);
      }
      assertThat(versionAt(daemons.get(0))).isEqualTo(orders.version());
    }
    return answered;
  }

  private static long versionAt(ServedDaemon daemon) throws Exception {
    return daemon.get(LOAD + "orders").at("/metadata/properties/trifold.delta-version").asLong(-1);
  }

  private ServedDaemon start() throws Exception {
    var daemon = new ServedDaemon(launcher, "--config", "trifold.yaml");
    daemon.await(LOAD + "orders", table -> table.has("metadata"));
    return daemon;
  }

  private void upload(Location file) {
    s3.putObject(
        put -> put.bucket("lake").key(file.path().substring(1)),
        RequestBody.fromBytes(memory.read(file)));
  }
}
