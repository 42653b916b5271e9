package dev.trifold.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.cli.BuiltInPlugins;
import dev.trifold.job.Clients;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** What a reader of {@code /iceberg} waits for. */
final class Loads {
  private static final String TABLE = "/iceberg/v1/namespaces/lake/tables/table";
  private static final int READERS = 50;
  private static final Duration WARM_UP = Duration.ofSeconds(15);
  private static final Duration MEASURED = Duration.ofSeconds(5);

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Answer(int status, String tag, byte[] body) {}

  private Loads() {}

  static void run(Path launcher, Path minio, Path scratch)
      throws IOException, InterruptedException {
    System.setProperty("http.maxConnections", Integer.toString(READERS));
    var contents = new Contents(scratch.resolve("contents"));
    var table = new BigTable(scratch.resolve("lake/table"), contents, 1000, 10);
    for (int i = 0; i < 100; i++) {
      table.append(1);
    }
    Usage.of(
        List.of(
            launcher.toString(),
            "sync",
            table.root().toString(),
            "--to=iceberg",
            "--from-version=0"),
        Map.of());
    Report.table(
        "Loads of a current table of 100 snapshots, by " + READERS + " readers",
        "Case",
        "Loads a second",
        "Daemon's CPU ms each");
    try (var daemon = new Served(launcher, scratch.resolve("lake"), "--to=iceberg")) {
      URI uri = daemon.uri(TABLE);
      String tag = awaitTable(uri).tag();
      hammer(uri, "", 200, WARM_UP);
      for (String known : List.of("", tag)) {
        double cpu = daemon.cpuSeconds();
        long loads = hammer(uri, known, known.isEmpty() ? 200 : 304, MEASURED);
        Report.row(
            known.isEmpty() ? "Whole" : "With the ETag",
            loads / MEASURED.toSeconds(),
            (daemon.cpuSeconds() - cpu) * 1000 / loads);
      }
    }
    longHistory(launcher, new BigTable(scratch.resolve("long/lake/table"), contents, 10, 10));
    try (var store = new SlowMinio(minio, scratch)) {
      afterCommits(launcher, store, new BigTable(scratch.resolve("remote"), contents, 100, 10));
    }
  }

  /** With as many snapshots as {@code keep_for} ever keeps. Engines ask for gzip. */
  private static void longHistory(Path launcher, BigTable table)
      throws IOException, InterruptedException {
    for (int i = 0; i < TargetSettings.MAX_KEPT_BY_TIME; i++) {
      table.append(1);
    }
    Usage.of(
        List.of(
            launcher.toString(),
            "sync",
            table.root().toString(),
            "--to=iceberg",
            "--from-version=0",
            "--keep-for=7d"),
        Map.of());
    List<Double> fresh = new ArrayList<>();
    List<Double> current = new ArrayList<>();
    int bytes = 0;
    try (var daemon = new Served(launcher, table.root(), "--to=iceberg", "--poll=1h")) {
      URI uri = daemon.uri(TABLE);
      awaitTable(uri);
      for (int round = -20; round < 20; round++) {
        table.append(1);
        for (List<Double> millis : List.of(fresh, current)) {
          long start = System.nanoTime();
          URLConnection load = uri.toURL().openConnection();
          load.setRequestProperty("Accept-Encoding", "gzip");
          try (InputStream in = load.getInputStream()) {
            bytes = in.readAllBytes().length;
          }
          if (round >= 0) {
            millis.add((System.nanoTime() - start) / 1e6);
          }
        }
      }
    }
    Report.table("Loads of a table of 10,000 snapshots, on local disk", "Case", "Median ms", "kB");
    Report.row("Of a current table", Report.percentile(current, 50), bytes / 1000);
    Report.row("Just after a commit", Report.percentile(fresh, 50), bytes / 1000);
  }

  private static void afterCommits(Path launcher, SlowMinio store, BigTable table)
      throws IOException, InterruptedException {
    Location remote = SlowMinio.BUCKET.resolve("lake/table");
    store.upload(table.root(), remote);
    List<Double> fresh = new ArrayList<>();
    List<Double> current = new ArrayList<>();
    try (var daemon =
        new Served(launcher, remote.toString(), store.environment(), "--to=iceberg", "--poll=1h")) {
      URI uri = daemon.uri(TABLE);
      awaitTable(uri);
      for (int round = -30; round < 30; round++) {
        table.append(10);
        store.upload(table.root(), remote);
        for (List<Double> millis : List.of(fresh, current)) {
          long start = System.nanoTime();
          Answer answer = get(uri, "");
          if (round >= 0) {
            millis.add((System.nanoTime() - start) / 1e6);
          }
          if (!new String(answer.body(), UTF_8)
              .contains("\"trifold.delta-version\":\"" + table.version() + "\"")) {
            throw new IOException("a load lacks version " + table.version());
          }
          Thread.sleep(100);
        }
      }
    }
    Report.table(
        "Loads on MinIO, with " + SlowMinio.DELAY.toMillis() + " ms added to every request",
        "Case",
        "Median ms",
        "90th percentile");
    Report.row(
        "Just after a commit of ten files",
        Report.percentile(fresh, 50),
        Report.percentile(fresh, 90));
    Report.row(
        "Of a current table", Report.percentile(current, 50), Report.percentile(current, 90));
  }

  static Answer awaitTable(URI uri) throws IOException, InterruptedException {
    Answer answer = get(uri, "");
    for (int tries = 0; answer.status() != 200; tries++, answer = get(uri, "")) {
      if (tries == 3000) {
        throw new IOException(uri + " answers " + answer.status());
      }
      Thread.sleep(100);
    }
    return answer;
  }

  static Answer get(URI uri, String knownTag) throws IOException {
    var connection = (HttpURLConnection) uri.toURL().openConnection();
    if (!knownTag.isEmpty()) {
      connection.setRequestProperty("If-None-Match", knownTag);
    }
    int status = connection.getResponseCode();
    try (InputStream in =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      return new Answer(
          status, String.valueOf(connection.getHeaderField("ETag")), in.readAllBytes());
    }
  }

  private static long hammer(URI uri, String knownTag, int expected, Duration time) {
    long end = System.nanoTime() + time.toNanos();
    try (Clients threads = Clients.forCommand(BuiltInPlugins.ALL)) {
      return threads
          .calls(READERS)
          .map(
              Collections.nCopies(READERS, uri),
              each -> {
                long loads = 0;
                try {
                  for (; System.nanoTime() < end; loads++) {
                    if (get(each, knownTag).status() != expected) {
                      throw new IOException("a load's status is not " + expected);
                    }
                  }
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
                return loads;
              })
          .stream()
          .mapToLong(Long::longValue)
          .sum();
    }
  }
}
