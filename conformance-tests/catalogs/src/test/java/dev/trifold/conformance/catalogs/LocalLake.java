package dev.trifold.conformance.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.cli.Main;
import dev.trifold.delta.TestTable;
import dev.trifold.job.Jobs;
import dev.trifold.plugins.Format;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A partitioned table on local disk, at version 1, and the ways to sync it. */
abstract class LocalLake {
  record Ran(int status, String output) {}

  final Storage disk = new LocalStorage();
  TestTable orders;
  @TempDir Path folder;

  @BeforeEach
  void createTable() throws IOException {
    orders = TestTable.createPartitioned(disk, Location.of(folder.toRealPath().resolve("orders")));
    orders.append(3);
  }

  TargetSync open(Format format, Publisher... catalogs) {
    var context = new SyncContext(disk, ParallelCalls.NONE, Clock.systemUTC());
    return Jobs.of(orders.location(), TargetSettings.REMEMBERED, context)
        .publishingTo(List.of(catalogs))
        .open(format.provider());
  }

  /** The sync itself must succeed, whatever the catalogs do. */
  SyncResult sync(Format format, Publisher... catalogs) {
    SyncResult result = open(format, catalogs).run(SyncOptions.DEFAULT);
    assertThat(result.error()).isEmpty();
    return result;
  }

  /** Gives the metadata that the catalog must now name. */
  String publish(Format format, Publisher catalog) {
    SyncResult result = sync(format, catalog);
    assertThat(result.catalogError()).isEmpty();
    return result.synced().orElseThrow().metadata().toString();
  }

  /** The Delta table's own files. */
  List<Path> deltaFiles() throws IOException {
    try (Stream<Path> all = Files.walk(Path.of(orders.location().path()))) {
      return all.filter(path -> !path.toString().matches(".*/(_iceberg|\\.hoodie)(/.*)?"))
          .sorted()
          .toList();
    }
  }

  static Ran run(List<String> flags, String... arguments) {
    var bytes = new ByteArrayOutputStream();
    var out = new PrintStream(bytes, true, UTF_8);
    String[] all = Stream.concat(Stream.of(arguments), flags.stream()).toArray(String[]::new);
    int status = Main.run(all, InputStream.nullInputStream(), out, out, Jobs.PLUGINS);
    return new Ran(status, bytes.toString(UTF_8));
  }

  static String succeed(List<String> flags, String... arguments) {
    Ran ran = run(flags, arguments);
    assertThat(ran.status()).as(ran.output()).isZero();
    return ran.output();
  }
}
