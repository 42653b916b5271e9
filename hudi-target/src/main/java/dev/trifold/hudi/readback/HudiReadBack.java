package dev.trifold.hudi.readback;

import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.limits.PartitionFolders;
import dev.trifold.hudi.limits.Refusals;
import dev.trifold.hudi.source.LibraryStorage;
import dev.trifold.model.Cursor;
import dev.trifold.spi.ReadBack;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.jspecify.annotations.Nullable;

/**
 * Reads the table as Hudi's file index does: timeline, metadata table, file system view. It looks
 * at no claim. Nothing else loads these classes, so that a sync does not pay for them.
 */
public final class HudiReadBack {

  private record Batch(Set<String> folders, List<StoragePathInfo> entries) {}

  private final HudiFolder hoodie;
  private final LibraryTimeline library;

  private HudiReadBack(HudiFolder hoodie, LibraryTimeline library) {
    this.hoodie = hoodie;
    this.library = library;
  }

  public static ReadBack read(HudiFolder hoodie) {
    return read(hoodie, Optional.empty());
  }

  /** Reads the newest commit, or travels to an instant. */
  public static ReadBack read(HudiFolder hoodie, Optional<String> asOf) {
    LibraryTimeline.requireTable(hoodie);
    return LibraryTimeline.explained(
        hoodie, () -> new HudiReadBack(hoodie, LibraryTimeline.read(hoodie, asOf)).readFiles());
  }

  private ReadBack readFiles() throws IOException {
    if (!library.table().getTableConfig().isMetadataTableAvailable()) {
      throw new IOException("it has no metadata table");
    }
    HoodieInstant last = library.last();
    SortedMap<String, Map<String, Long>> partitions =
        LibraryListing.read(
            library.storage(),
            library.table(),
            library.storage().openTable(LibraryStorage.TABLE + "/.hoodie/metadata"));
    int batches =
        1
            + partitions.values().stream().mapToInt(Map::size).sum()
                / hoodie.thresholds().filesPerView();
    // The first batch is read now, so that a small table is read at one moment.
    List<ReadBack.Listed> first = visible(batch(partitions, 0, batches), last);
    Supplier<Cursor<ReadBack.Listed>> scan =
        () -> {
          Deque<ReadBack.Listed> ready = new ArrayDeque<>(first);
          PrimitiveIterator.OfInt rest = IntStream.range(1, batches).iterator();
          return () -> {
            while (ready.isEmpty() && rest.hasNext()) {
              ready.addAll(
                  LibraryTimeline.explained(
                      hoodie, () -> visible(batch(partitions, rest.nextInt(), batches), last)));
            }
            return Optional.ofNullable(ready.poll());
          };
        };
    return new ReadBack(
        library.position(),
        library.columns().types(),
        library.columns().required(),
        library.partitionBy(),
        scan,
        Refusals::checkHazards);
  }

  /** All entries of one file are in the same batch. */
  private static Batch batch(
      SortedMap<String, Map<String, Long>> partitions, int batch, int count) {
    var files = new Batch(new TreeSet<>(), new ArrayList<>());
    for (var partition : partitions.entrySet()) {
      var folder = new StoragePath(LibraryStorage.TABLE + "/" + partition.getKey());
      for (var file : partition.getValue().entrySet()) {
        String name = file.getKey();
        int stem = Math.max(0, name.indexOf(".parquet"));
        if (count == 1 || Math.floorMod(name.substring(0, stem).hashCode(), count) == batch) {
          files.folders().add(partition.getKey());
          files
              .entries()
              .add(
                  new StoragePathInfo(
                      new StoragePath(folder, name), file.getValue(), false, (short) 1, 0, 0));
        }
      }
    }
    return files;
  }

  private List<ReadBack.Listed> visible(Batch files, HoodieInstant asOf) {
    List<ReadBack.Listed> listed = new ArrayList<>();
    try (var view =
        new HoodieTableFileSystemView(library.table(), library.timeline(), files.entries())) {
      for (String folder : files.folders()) {
        List<@Nullable Object> values = valuesOf(folder);
        view.getLatestMergedFileSlicesBeforeOrOn(folder, asOf.requestedTime())
            .forEach(slice -> listed.add(listed(slice.getBaseFile().get(), values)));
      }
    }
    return listed;
  }

  private ReadBack.Listed listed(HoodieBaseFile file, List<@Nullable Object> partition) {
    return new ReadBack.Listed(
        library.storage().locationOf(file.getStoragePath()),
        file.getFileSize(),
        OptionalLong.empty(),
        partition,
        Map.of(),
        0,
        () -> LongStream.empty().iterator());
  }

  private List<@Nullable Object> valuesOf(String folder) {
    List<String> texts = PartitionFolders.textsIn(folder);
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < library.partitionBy().size(); i++) {
      values.add(
          PartitionFolders.valueOf(
              texts.get(i),
              library.columns().types().getOrDefault(library.partitionBy().get(i), "")));
    }
    return values;
  }
}
