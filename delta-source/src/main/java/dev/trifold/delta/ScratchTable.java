package dev.trifold.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.delta.log.LogListing;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.UUID;

/** A small partitioned Delta table on which a sync can be tried, and which nobody reads. */
public final class ScratchTable {
  private static final String DEFINITION =
      """
      {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
      {"metaData":{"id":"%s","format":{"provider":"parquet","options":{}},"schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":[\
      {\\"name\\":\\"id\\",\\"type\\":\\"long\\",\\"nullable\\":true,\\"metadata\\":{}},\
      {\\"name\\":\\"part\\",\\"type\\":\\"long\\",\\"nullable\\":true,\\"metadata\\":{}}]}","partitionColumns":["part"],"configuration":{}}}
      """;
  private static final String FILE =
      """
      {"add":{"path":"part=%1$d/none.parquet","partitionValues":{"part":"%1$d"},"size":1,"modificationTime":0,"dataChange":true,"stats":"{\\"numRecords\\":1}"}}
      """;

  private ScratchTable() {}

  /** Each version adds a partition. Its file is one byte, so no sync may open a footer. */
  public static void commit(Storage storage, Location table, long version) {
    storage.write(table.resolve("part=" + version + "/none.parquet"), new byte[1]);
    storage.write(
        LogListing.commitOf(table, version),
        ((version == 0 ? DEFINITION.formatted(UUID.randomUUID()) : "") + FILE.formatted(version))
            .getBytes(UTF_8));
  }
}
