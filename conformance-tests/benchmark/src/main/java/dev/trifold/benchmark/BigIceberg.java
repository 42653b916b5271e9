package dev.trifold.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Writes an Iceberg table of any size, with its library. */
final class BigIceberg implements Directions.Appender {
  private final Path root;
  private final Contents contents;
  private final Table table;
  private final Map<Path, Metrics> metrics = new HashMap<>();
  private int added;

  BigIceberg(Path root, Contents contents) {
    this.root = root;
    this.contents = contents;
    Schema schema =
        TypeUtil.join(
            ParquetSchemaUtil.convert(contents.schema()),
            new Schema(
                Types.NestedField.optional(
                    contents.columns().size() + 1, "part", Types.StringType.get())));
    this.table =
        new HadoopTables(new Configuration())
            .create(
                schema, PartitionSpec.builderFor(schema).identity("part").build(), root.toString());
  }

  @Override
  public void append(int files) throws IOException {
    AppendFiles append = table.newAppend();
    for (int i = 0; i < files; i++, added++) {
      String partition = "part=p" + added % Directions.PARTITIONS;
      Contents.Content content = contents.of(added);
      Path file =
          Files.createLink(
              Files.createDirectories(root.resolve("data/" + partition))
                  .resolve(UUID.randomUUID() + ".parquet"),
              content.file());
      append.appendFile(
          DataFiles.builder(table.spec())
              .withPath(file.toString())
              .withPartitionPath(partition)
              .withFileSizeInBytes(content.bytes())
              .withMetrics(
                  metrics.computeIfAbsent(
                      content.file(),
                      pooled ->
                          ParquetUtil.fileMetrics(
                              org.apache.iceberg.Files.localInput(pooled.toFile()),
                              MetricsConfig.forTable(table))))
              .build());
    }
    append.commit();
  }
}
