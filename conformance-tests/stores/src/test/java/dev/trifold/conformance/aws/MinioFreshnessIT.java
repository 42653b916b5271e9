package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.cli.logging.Logging;
import dev.trifold.delta.TestTable;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import dev.trifold.testing.Launcher;
import dev.trifold.testing.Minio;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** With polls an hour apart, only the loads themselves can find a commit. */
@Tag("minio")
class MinioFreshnessIT {
  private static final int READERS = 20;
  private static final int LOADS_OF_EACH = 50;
  private static final String LOAD = "/iceberg/v1/namespaces/sales/tables/orders";

  private final Storage memory = new MemoryStorage(Clock.systemUTC());
  private final TestTable table =
      TestTable.create(memory, Location.parse("s3://lake/sales/orders"));
  private final AtomicLong committed = new AtomicLong();

  @Test
  void noLoadMissesACommitThatWasMadeBeforeIt(@TempDir Path folder) throws Exception {
    Logging.configure(false, false, false);
    ExecutorService threads = Executors.newFixedThreadPool(READERS);
    try (var minio = new Minio(folder.resolve("minio"));
        var launcher = new Launcher(folder).with(minio.environment());
        S3Client s3 =
            PlainS3.client(
                minio.endpoint(), AwsBasicCredentials.create(Minio.ROOT_KEY, Minio.ROOT_SECRET))) {
      s3.createBucket(bucket -> bucket.bucket("lake"));
      upload(s3, table.commitFile(0));
      List<ServedDaemon> daemons = new ArrayList<>();
      for (String name : List.of("a.json", "b.json")) {
        var daemon =
            new ServedDaemon(
                launcher, "s3://lake/sales/orders", "--poll", "1h", "--registry", name);
        daemon.await("/api/v1/status", status -> status.at("/tables/current").asInt() == 1);
        daemons.add(daemon);
      }

      List<Callable<Integer>> readers =
          IntStream.range(0, READERS)
              .<Callable<Integer>>mapToObj(
                  reader -> () -> staleLoads(reader, daemons.get(reader % 2), s3))
              .toList();
      for (Future<Integer> stale : threads.invokeAll(readers)) {
        assertThat(stale.get()).isZero();
      }
      assertThat(committed).hasValue(READERS * LOADS_OF_EACH / 10);
    } finally {
      threads.shutdown();
    }
  }

  /** Each reader also commits, before every tenth of its loads. */
  private int staleLoads(int reader, ServedDaemon daemon, S3Client s3) throws Exception {
    int stale = 0;
    for (int load = 0; load < LOADS_OF_EACH; load++) {
      if (load % 10 == reader % 10) {
        commit(s3);
      }
      long before = committed.get();
      long seen = daemon.get(LOAD).at("/metadata/properties/trifold.delta-version").asLong(-1);
      stale += seen < before ? 1 : 0;
    }
    return stale;
  }

  private synchronized void commit(S3Client s3) {
    upload(s3, table.location().resolve(table.append(1).get(0)));
    upload(s3, table.commitFile(table.version()));
    committed.set(table.version());
  }

  private void upload(S3Client s3, Location file) {
    s3.putObject(
        put -> put.bucket("lake").key(file.path().substring(1)),
        RequestBody.fromBytes(memory.read(file)));
  }
}
