package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import dev.trifold.job.Jobs;
import dev.trifold.plugins.Format;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.sync.SyncOptions;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

/** What Iceberg's own planner skips in a table whose log has no statistics. */
class PruningTest {
  private static final int FILES = 200;
  private static final int COLUMNS = 110;

  private final Storage storage = new MemoryStorage(Clock.systemUTC());
  private final Location table = Location.parse("s3://lake/wide");

  @Test
  void aPointFilterPlansOneFileForEachOfTheFirstHundredColumns() throws IOException {
    write();
    var context = new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC());
    Location metadata =
        Jobs.of(table, TargetSettings.REMEMBERED, context)
            .open(Format.ICEBERG.provider())
            .run(SyncOptions.DEFAULT)
            .synced()
            .orElseThrow()
            .metadata();

    assertThat(plan(metadata, "c0")).hasSize(1);
    assertThat(plan(metadata, "c99"))
        .singleElement()
        .satisfies(
            task -> {
              assertThat(task.file().location()).endsWith("/7.parquet");
              assertThat(task.file().splitOffsets()).containsExactly(4L);
              assertThat(task.file().columnSizes())
                  .hasSize(100)
                  .allSatisfy((id, bytes) -> assertThat(bytes).isPositive());
            });
    assertThat(plan(metadata, "c100")).hasSize(FILES);
  }

  private void write() {
    List<String> names = IntStream.range(0, COLUMNS).mapToObj(i -> "c" + i).toList();
    MessageType schema =
        MessageTypeParser.parseMessageType(
            names.stream()
                .map(name -> "optional int64 " + name + ";")
                .collect(Collectors.joining("", "message m {", "}")));
    String fields =
        names.stream()
            .map(name -> "{'name':'" + name + "','type':'long','nullable':true,'metadata':{}}")
            .collect(Collectors.joining(",", "{'type':'struct','fields':[", "]}"));
    var log =
        new StringBuilder("{'protocol':{'minReaderVersion':1,'minWriterVersion':2}}\n")
            .append(
                "{'metaData':{'id':'t','format':{'provider':'parquet'},'partitionColumns':[],'configuration':{},'schemaString':'"
                    + fields.replace("'", "\\'")
                    + "'}}\n");
    for (long file = 0; file < FILES; file++) {
      var row = new SimpleGroup(schema);
      for (String name : names) {
        row.append(name, file);
      }
      byte[] parquet = TestTable.parquet(schema, List.of(row));
      storage.write(table.resolve(file + ".parquet"), parquet);
      log.append(
          "{'add':{'path':'"
              + file
              + ".parquet','partitionValues':{},'dataChange':true,'size':"
              + parquet.length
              + "}}\n");
    }
    storage.write(
        table.resolve("_delta_log/00000000000000000000.json"),
        log.toString().replace('\'', '"').getBytes(UTF_8));
  }

  private List<FileScanTask> plan(Location metadata, String column) throws IOException {
    var io = new InMemoryFileIO();
    storage
        .list(metadata.parent(), "")
        .forEach(file -> io.addFile(file.location().toString(), storage.read(file.location())));
    List<FileScanTask> tasks = new ArrayList<>();
    try (var planned =
        new BaseTable(new StaticTableOperations(metadata.toString(), io), "wide")
            .newScan()
            .includeColumnStats()
            .filter(Expressions.equal(column, 7L))
            .planFiles()) {
      planned.forEach(tasks::add);
    }
    return tasks;
  }
}
