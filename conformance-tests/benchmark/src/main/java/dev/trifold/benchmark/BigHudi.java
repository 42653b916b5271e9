package dev.trifold.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.UUID;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.parquet.ParquetSchemaUtil;

/** Writes a copy-on-write Hudi table of any size, in table version 6 and with no metadata table. */
final class BigHudi implements Directions.Appender {
  private static final DateTimeFormatter INSTANT =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS", Locale.ROOT);

  private final Path root;
  private final Contents contents;
  private final String schema;
  private int added;

  BigHudi(Path root, Contents contents) throws IOException {
    this.root = root;
    this.contents = contents;
    this.schema =
        AvroSchemaUtil.convert(ParquetSchemaUtil.convert(contents.schema()), "row")
            .toString()
            .replaceAll(",\"field-id\":[0-9]+", "");
    Files.writeString(
        Files.createDirectories(root.resolve(".hoodie")).resolve("hoodie.properties"),
        """
        hoodie.table.name=big
        hoodie.table.type=COPY_ON_WRITE
        hoodie.table.version=6
        hoodie.timeline.layout.version=1
        hoodie.table.timeline.timezone=UTC
        hoodie.table.partition.fields=part
        hoodie.table.keygenerator.class=org.apache.hudi.keygen.SimpleKeyGenerator
        hoodie.datasource.write.hive_style_partitioning=true
        hoodie.datasource.write.drop.partition.columns=true
        hoodie.populate.meta.fields=false
        """);
  }

  @Override
  public void append(int files) throws IOException {
    String instant = INSTANT.format(LocalDateTime.now(ZoneOffset.UTC));
    var commit = new HoodieCommitMetadata();
    commit.setOperationType(WriteOperationType.BULK_INSERT);
    commit.addMetadata(HoodieCommitMetadata.SCHEMA_KEY, schema);
    for (int i = 0; i < files; i++, added++) {
      String partition = "part=p" + added % Directions.PARTITIONS;
      if (added < Directions.PARTITIONS) {
        Files.writeString(
            Files.createDirectories(root.resolve(partition)).resolve(".hoodie_partition_metadata"),
            "commitTime=" + instant + "\npartitionDepth=1\n");
      }
      var stat = new HoodieWriteStat();
      stat.setFileId(UUID.randomUUID() + "-0");
      stat.setPartitionPath(partition);
      stat.setPath(partition + "/" + stat.getFileId() + "_0-0-0_" + instant + ".parquet");
      stat.setPrevCommit(HoodieWriteStat.NULL_COMMIT);
      stat.setNumWrites(Contents.ROWS);
      stat.setFileSizeInBytes(contents.of(added).bytes());
      commit.addWriteStat(partition, stat);
      Files.createLink(root.resolve(stat.getPath()), contents.of(added).file());
    }
    Files.writeString(root.resolve(".hoodie/" + instant + ".commit"), commit.toJsonString());
  }
}
