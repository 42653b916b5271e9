package dev.trifold.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.trifold.plugins.Format;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A daemon in a child process, and the moments at which its commits become visible to readers. */
final class Served implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Process process;
  private final String url;
  private final WatchService watcher = FileSystems.getDefault().newWatchService();
  private final Map<Path, BlockingQueue<Long>> commitTimes = new ConcurrentHashMap<>();

  Served(Path launcher, Path lake, String... flags) throws IOException {
    this(launcher, lake.toString(), Map.of(), flags);
  }

  Served(Path launcher, String lake, Map<String, String> environment, String... flags)
      throws IOException {
    var builder =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(launcher.toString(), "serve", lake, "--port", "0"),
                        Stream.of(flags))
                    .toList())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("JAVA_OPTS", "-Xmx512m");
    builder.environment().putAll(environment);
    process = builder.start();
    BufferedReader out = process.inputReader(UTF_8);
    url =
        out.lines()
            .filter(line -> line.contains("http://"))
            .findFirst()
            .orElseThrow()
            .replaceFirst(".*?(http://[^/]*).*", "$1");
    new Thread(() -> out.lines().forEach(line -> {})).start();
    new Thread(this::noteCommits).start();
  }

  /** Waits for a target's first sync, and then watches for its later commits. */
  void watch(BigTable table, Format format) throws IOException, InterruptedException {
    Path folder = folderOf(table, format);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (new LocalStorage()
        .list(Location.of(folder), "").stream().noneMatch(file -> isCommit(file.name()))) {
      if (System.nanoTime() > deadline) {
        throw new IOException(folder + " was never synced");
      }
      Thread.sleep(100);
    }
    commitTimes.put(folder, new LinkedBlockingQueue<>());
    folder.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
  }

  /** The milliseconds from a moment to the target's next commit. */
  double millisToCommit(BigTable table, Format format, long sinceNanos)
      throws InterruptedException {
    Long seen =
        requireNonNull(commitTimes.get(folderOf(table, format)))
            .poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    return (requireNonNull(seen, "the commit never became visible") - sinceNanos) / 1e6;
  }

  URI uri(String path) {
    return URI.create(url + path);
  }

  double cpuSeconds() {
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
  }

  double peakMegabytes() {
    return Usage.peakMegabytesOf(process.toHandle());
  }

  double storageCalls() throws IOException, InterruptedException {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create(url + "/metrics")).build(),
            HttpResponse.BodyHandlers.ofLines())
        .body()
        .filter(line -> line.startsWith("trifold_storage_calls_total"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  @Override
  public void close() throws IOException {
    process.destroy();
    process.onExit().join();
    watcher.close();
  }

  private void noteCommits() {
    try {
      while (true) {
        WatchKey key = watcher.take();
        long now = System.nanoTime();
        key.pollEvents().stream()
            .filter(event -> isCommit(String.valueOf(event.context())))
            .forEach(event -> requireNonNull(commitTimes.get((Path) key.watchable())).add(now));
        key.reset();
      }
    } catch (ClosedWatchServiceException | InterruptedException e) {
      // The run is over.
    }
  }

  private static boolean isCommit(String name) {
    return name.endsWith(".metadata.json") || name.endsWith(".replacecommit");
  }

  private static Path folderOf(BigTable table, Format format) {
    return table.root().resolve(format == Format.ICEBERG ? "_iceberg/metadata" : ".hoodie");
  }
}
