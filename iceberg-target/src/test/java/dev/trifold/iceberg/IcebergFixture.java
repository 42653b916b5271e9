package dev.trifold.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.iceberg.metadata.MetadataVersions;
import dev.trifold.model.DataFile;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.CallLog;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import dev.trifold.testing.FakeClock;
import dev.trifold.testing.Given;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.inmemory.InMemoryFileIO;

/** A fake source synced to Iceberg in memory, and Iceberg's own view of the result. */
abstract class IcebergFixture {
  final Location table = Location.parse("s3://lake/trips");
  final Location metadata = table.resolve("_iceberg/metadata");
  final FakeClock storeClock = new FakeClock(FakeSource.START);
  final Storage memory = new MemoryStorage(storeClock);
  final CallLog calls = new CallLog(memory);
  final FakeSource source = new FakeSource(table);
  final DataFile oslo = source.file("oslo", "a");
  final DataFile lima = source.file("lima", "b");
  TargetSettings settings = TargetSettings.REMEMBERED;
  Duration readerGrace = Duration.ZERO;
  Clock clock = Clock.fixed(FakeSource.START, ZoneOffset.UTC);

  TargetRef target() {
    return TargetRef.in(
        table,
        new IcebergProvider(),
        new TargetSettings(
            settings.choices(),
            settings.keepSnapshots(),
            Optional.empty(),
            settings.rewrite(),
            settings.readers(),
            readerGrace,
            settings.dryRun()),
        new SyncContext(calls.storage(), ParallelCalls.NONE, clock));
  }

  SyncResult trySync(boolean full) {
    return new TargetSync(source, source.files(), target(), List.of())
        .run(Given.options(full, OptionalLong.empty(), false, true, Progress.NONE));
  }

  SyncResult sync() {
    SyncResult result = trySync(false);
    assertThat(result.error()).isEmpty();
    return result;
  }

  Location newestFile() {
    return memory.list(metadata, "v").stream()
        .max(Comparator.comparing(file -> MetadataVersions.versionOf(file.name())))
        .orElseThrow()
        .location();
  }

  Table iceberg() {
    var io = new InMemoryFileIO();
    for (Location folder : List.of(metadata, table.resolve("_iceberg/deletes"))) {
      memory
          .list(folder, "")
          .forEach(file -> io.addFile(file.location().toString(), memory.read(file.location())));
    }
    return new BaseTable(new StaticTableOperations(newestFile().toString(), io), "trips");
  }

  /** Commits a change to the metadata, as another program would. */
  void editMetadata(Consumer<ObjectNode> edit) {
    Location newest = newestFile();
    var json = (ObjectNode) IcebergJson.parse(new String(memory.read(newest), UTF_8));
    edit.accept(json);
    memory.write(
        metadata.resolve("v" + (MetadataVersions.versionOf(newest.name()) + 1) + ".metadata.json"),
        json.toString().getBytes(UTF_8));
  }

  /** Each planned file's name, with the number of rows deleted from it, if any. */
  static List<String> plan(TableScan scan) {
    List<String> files = new ArrayList<>();
    for (FileScanTask task : scan.planFiles()) {
      files.add(
          Location.parse(task.file().location()).name().replace(".parquet", "")
              + task.deletes().stream()
                  .map(deletes -> "-" + deletes.recordCount())
                  .collect(Collectors.joining()));
    }
    return files.stream().sorted().toList();
  }

  static Field mapped(int id, String name, String physicalName, Type type) {
    return new Field(
        OptionalInt.of(id),
        name,
        physicalName,
        type,
        true,
        Optional.empty(),
        List.of(),
        false,
        false);
  }
}
