package dev.trifold.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import dev.trifold.hudi.source.HudiWriter;
import dev.trifold.iceberg.source.IcebergWriter;
import dev.trifold.plugins.Format;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.SmallThresholds;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetSettings;
import dev.trifold.spi.Thresholds;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.testing.Given;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * A zipped bucket with the tables {@code iceberg2}, {@code iceberg3}, {@code hudi} and, from format
 * 3 on, {@code rewritten} and {@code mirror}. Each is synced to version {@link #SYNCED}, past a
 * clean-up, and has Delta commits up to {@link #HEAD}. From format 6 on, {@code from-iceberg} and
 * {@code from-hudi} are four commits ahead of their targets.
 */
final class StoredLake {
  static final Location ROOT = Location.parse("s3://lake");
  static final int SYNCED = 14;
  static final int HEAD = 28;
  static final int KEPT = 20;

  /** Fixed, since snapshots expire by the age of commits, and a sample is read for years. */
  private static final Clock FILE_TIME =
      Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC);

  /** Fixed too, since copies expire by the time that has passed since they were replaced. */
  static final Clock NOW = Clock.offset(FILE_TIME, Duration.ofDays(365));

  private StoredLake() {}

  static Storage read(Path zip) throws IOException {
    Storage storage = new MemoryStorage(FILE_TIME);
    try (var in = new ZipInputStream(Files.newInputStream(zip))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        storage.write(ROOT.resolve(entry.getName()), in.readAllBytes());
      }
    }
    return storage;
  }

  /** Stores what this build writes. */
  static void write(Path zip) throws IOException {
    Storage storage = new MemoryStorage(FILE_TIME);
    fill(storage, "iceberg2", Format.ICEBERG, settings(2));
    fill(storage, "iceberg3", Format.ICEBERG, settings(3));
    fill(storage, "hudi", Format.HUDI, settings(2));
    fill(storage, "rewritten", Format.ICEBERG, settings(2).rewriting(Optional.of(Rewrite.ALL)));
    fill(storage, "mirror", Format.HUDI_MIRROR, settings(2));
    fillFromIceberg(storage);
    fillFromHudi(storage);
    try (var out = new ZipOutputStream(Files.newOutputStream(zip))) {
      copy(storage, ROOT, out);
    }
  }

  private static TargetSettings settings(int icebergVersion) {
    return Given.settings(OptionalInt.of(icebergVersion), OptionalInt.of(KEPT));
  }

  private static void fill(Storage storage, String name, Format format, TargetSettings settings) {
    TestTable table = TestTable.createPartitioned(storage, ROOT.resolve(name));
    // With small logs, Hudi's sample is in the middle of a compaction.
    Thresholds sizes = format == Format.HUDI ? SmallThresholds.ALL : Thresholds.DEFAULT;
    var sync =
        Jobs.of(
                table.location(),
                settings,
                new SyncContext(storage, ParallelCalls.NONE, NOW, sizes))
            .open(format.provider());
    table.append(30);
    while (table.version() < HEAD) {
      if (table.version() <= SYNCED) {
        assertThat(sync.run(SyncOptions.DEFAULT).error()).isEmpty();
      }
      int version = (int) table.version() + 1;
      List<String> files = table.liveFiles();
      if (version % 3 == 0 && format != Format.HUDI) {
        table.deleteRows(files.get(10 + version % 2), version / 3);
      } else if (version == 5) {
        table.setExtraColumns("note");
      } else if (version % 4 == 0) {
        table.remove(files.get(version == 4 ? 0 : 12));
      } else {
        table.append(1);
      }
    }
  }

  private static void fillFromIceberg(Storage storage) {
    IcebergWriter writer = IcebergWriter.create(storage, ROOT.resolve("from-iceberg"), 2);
    for (int commit = 0; commit < 8; commit++) {
      if (commit < 7) {
        syncByDefault(storage, "from-iceberg");
      }
      org.apache.iceberg.DataFile file = writer.append("oslo", 1, 2, 3);
      writer.table().newRowDelta().addDeletes(writer.positionDeletes(file, 1)).commit();
    }
  }

  private static void fillFromHudi(Storage storage) {
    HudiWriter writer = HudiWriter.create(storage, ROOT.resolve("from-hudi"));
    List<Location> files = writer.append(List.of(TestTable.DATA, TestTable.DATA));
    syncByDefault(storage, "from-hudi");
    files.forEach(file -> writer.update(file, TestTable.DATA));
    files.forEach(file -> writer.append(List.of(TestTable.DATA)));
  }

  static List<SyncResult> syncByDefault(Storage storage, String name) {
    TableJob job =
        Jobs.of(
            ROOT.resolve(name),
            TargetSettings.REMEMBERED,
            new SyncContext(storage, ParallelCalls.NONE, NOW));
    List<SyncResult> results = job.sync(List.of(), target -> SyncOptions.DEFAULT);
    assertThat(results).allMatch(result -> result.error().isEmpty());
    return results;
  }

  private static void copy(Storage storage, Location folder, ZipOutputStream out)
      throws IOException {
    for (StoredFile file : storage.list(folder, "")) {
      if (file.isFolder()) {
        copy(storage, file.location(), out);
      } else {
        out.putNextEntry(new ZipEntry(file.location().relativeTo(ROOT).orElseThrow()));
        out.write(storage.read(file.location()));
      }
    }
  }
}
