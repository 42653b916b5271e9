package dev.trifold.hudi.readback;

import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.ListingFile;
import dev.trifold.hudi.source.LibraryStorage;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.storage.StoragePath;

/**
 * The metadata table as Hudi's library shows it. Hudi picks the slice and the valid instants, and
 * parses logs, HFiles and records. Only the merge is ours, since Hudi's needs Hadoop.
 */
final class LibraryListing {
  private final LibraryStorage storage;
  private final Map<String, Map<String, Long>> records = new HashMap<>();
  private final Map<String, GenericDatumReader<GenericRecord>> readers = new HashMap<>();

  private LibraryListing(LibraryStorage storage) {
    this.storage = storage;
  }

  /** Each partition path, to the marked name and the size of each of its files. */
  static SortedMap<String, Map<String, Long>> read(
      LibraryStorage storage, HoodieTableMetaClient table, HoodieTableMetaClient metadata)
      throws IOException {
    var listing = new LibraryListing(storage);
    Set<String> valid = HoodieTableMetadataUtil.getValidInstantTimestamps(table, metadata);
    for (HoodieLogFile log : latestSlice(storage, metadata).getLogFiles().toList()) {
      listing.merge(log, valid);
    }
    SortedMap<String, Map<String, Long>> partitions = new TreeMap<>();
    // Readers ask for the partitions only of a table that has partition columns.
    Set<String> keys =
        table.getTableConfig().isTablePartitioned()
            ? listing.records.getOrDefault(ListingFile.ALL_PARTITIONS, Map.of()).keySet()
            : Set.of(ListingFile.UNPARTITIONED);
    for (String key : keys) {
      partitions.put(
          key.equals(ListingFile.UNPARTITIONED) ? "" : key,
          listing.records.getOrDefault(key, Map.of()));
    }
    return partitions;
  }

  private static FileSlice latestSlice(LibraryStorage storage, HoodieTableMetaClient metadata)
      throws IOException {
    var files = new StoragePath(metadata.getBasePath(), "files");
    var timeline = metadata.getActiveTimeline();
    if (timeline.filterCompletedInstants().empty()) {
      throw new IOException("its metadata table has no commit");
    }
    String last = timeline.filterCompletedInstants().lastInstant().get().requestedTime();
    try (var view =
        new HoodieTableFileSystemView(metadata, timeline, storage.listDirectEntries(files))) {
      FileSlice slice =
          view.getLatestMergedFileSlicesBeforeOrOn("files", last)
              .findAny()
              .orElseThrow(() -> new IOException("its metadata table has no file slice"));
      if (slice.getBaseFile().isPresent()) {
        try (InputStream base = storage.open(slice.getBaseFile().get().getStoragePath())) {
          ListingFile.forEachRecord(base.readAllBytes(), noFiles -> {});
        }
      }
      return slice;
    }
  }

  private void merge(HoodieLogFile log, Set<String> validInstants) throws IOException {
    try (HoodieLogFormat.Reader reader = HoodieLogFormat.newReader(storage, log, null)) {
      while (reader.hasNext()) {
        HoodieLogBlock block = reader.next();
        if (block.getBlockType() != HoodieLogBlock.HoodieLogBlockType.HFILE_DATA_BLOCK) {
          throw HudiErrors.damaged(storage.locationOf(log.getPath()), null);
        }
        if (validInstants.contains(
            block.getLogBlockHeader().get(HeaderMetadataType.INSTANT_TIME))) {
          merge(block, log);
        }
      }
    }
  }

  private void merge(HoodieLogBlock block, HoodieLogFile log) throws IOException {
    var place = block.getBlockContentLocation().get();
    byte[] hfile = new byte[(int) place.getBlockSize()];
    try (var in = storage.openSeekable(log.getPath(), hfile.length, false)) {
      in.seek(place.getContentPositionInLogFile());
      in.readFully(hfile);
    }
    String written = block.getLogBlockHeader().get(HeaderMetadataType.SCHEMA);
    var reader = readers.computeIfAbsent(written, LibraryListing::readerOf);
    ListingFile.forEachRecord(hfile, encoded -> merge(reader.read(null, encoded)));
  }

  private void merge(GenericRecord record) {
    Map<String, Long> sizes =
        records.computeIfAbsent(record.get("key").toString(), key -> new HashMap<>());
    for (var file : ((Map<?, ?>) record.get("filesystemMetadata")).entrySet()) {
      var info = (GenericRecord) file.getValue();
      if ((Boolean) info.get("isDeleted")) {
        sizes.remove(file.getKey().toString());
      } else {
        sizes.merge(file.getKey().toString(), (Long) info.get("size"), Math::max);
      }
    }
  }

  /** Resolves a block's schema against Hudi's own. */
  private static GenericDatumReader<GenericRecord> readerOf(String written) {
    // Avro's fast reader costs more to build than it saves on so few records.
    var model = new GenericData().setFastReaderEnabled(false);
    return new GenericDatumReader<>(
        new Schema.Parser().parse(written), HoodieMetadataRecord.getClassSchema(), model);
  }
}
