package dev.trifold.hudi.readback;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.hudi.format.CountedLog;
import dev.trifold.hudi.format.DataPath;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.FileEntry;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Instants;
import dev.trifold.hudi.format.ListingFile;
import dev.trifold.hudi.format.LogWriter;
import dev.trifold.hudi.source.LibraryStorage;
import dev.trifold.spi.Thresholds;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.storage.StoragePath;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds our framing and reading of the metadata table's logs against Hudi's log reader. */
class LogDifferentialTest {
  private static final String SLICE = "20250101000000000010";

  private final Location table = Location.parse("s3://lake/orders");
  private final Storage storage = new MemoryStorage(Clock.systemUTC());
  private final HudiFolder hoodie =
      new HudiFolder(
          new HudiPaths(table, table.resolve(".hoodie")),
          storage,
          ParallelCalls.NONE,
          Clock.systemUTC(),
          Thresholds.DEFAULT);

  @ParameterizedTest
  @ValueSource(ints = {1, 40, 5000})
  void hudisReaderAndOursFindEveryEntryOnce(int count) throws IOException {
    var random = new Random(count);
    var writer = new LogWriter(hoodie, () -> SLICE, 1);
    Map<String, Long> written = new HashMap<>();
    for (int i = 0; i < count; i++) {
      var entry =
          new FileEntry(
              new DataPath(
                  "p=é" + random.nextInt(30), i + "x".repeat(random.nextInt(200)) + ".parquet"),
              Instants.ARCHIVED,
              random.nextLong(1L << 40));
      written.put(nameOf(entry), entry.bytes());
      writer.add(entry);
      if (i == 0) {
        writer.add(entry); // as from a checkpoint that lists a file twice
      }
    }
    CountedLog counted = writer.finish().get(0);
    FileChecksum log = counted.file();
    byte[] content = log.read(storage, hoodie.paths().files());

    List<FileEntry> ours = new ArrayList<>();
    ListingFile.readLog(content, SLICE, ours::add);

    assertThat(counted.entries()).isEqualTo(ours.size());
    assertThat(
            ours.stream().collect(Collectors.toMap(LogDifferentialTest::nameOf, FileEntry::bytes)))
        .isEqualTo(written);
    assertThat(readByHudi(log.name(), content)).isEqualTo(written);
  }

  private Map<String, Long> readByHudi(String name, byte[] content) throws IOException {
    var file =
        new HoodieLogFile(
            new StoragePath(LibraryStorage.TABLE + "/.hoodie/metadata/files/" + name),
            content.length);
    Map<String, Long> found = new HashMap<>();
    try (var reader =
        HoodieLogFormat.newReader(
            new LibraryStorage(hoodie.storage(), hoodie.paths().table()), file, null)) {
      assertThat(reader.hasNext()).isTrue();
      HoodieLogBlock block = reader.next();
      assertThat(reader.hasNext()).isFalse();
      assertThat(block.getBlockType())
          .isEqualTo(HoodieLogBlock.HoodieLogBlockType.HFILE_DATA_BLOCK);
      assertThat(block.getLogBlockHeader()).containsEntry(HeaderMetadataType.INSTANT_TIME, SLICE);
      var records =
          new GenericDatumReader<GenericRecord>(
              new Schema.Parser().parse(block.getLogBlockHeader().get(HeaderMetadataType.SCHEMA)),
              HoodieMetadataRecord.getClassSchema());
      var place = block.getBlockContentLocation().get();
      int start = (int) place.getContentPositionInLogFile();
      ListingFile.forEachRecord(
          Arrays.copyOfRange(content, start, start + (int) place.getBlockSize()),
          encoded -> {
            GenericRecord record = records.read(null, encoded);
            if (!record.get("key").equals(ListingFile.ALL_PARTITIONS)) {
              ((Map<?, ?>) record.get("filesystemMetadata"))
                  .forEach(
                      (marked, info) ->
                          found.put(
                              record.get("key") + "/" + marked,
                              (Long) ((GenericRecord) info).get("size")));
            }
          });
    }
    return found;
  }

  private static String nameOf(FileEntry entry) {
    return entry.path().folder() + "/" + entry.path().name() + "_" + entry.instant() + "_hudiext";
  }
}
