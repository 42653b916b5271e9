package dev.trifold.hudi.readback;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.limits.PartitionFolders;
import dev.trifold.hudi.limits.Refusals;
import dev.trifold.model.Cursor;
import dev.trifold.model.Position;
import dev.trifold.spi.ReadBack;
import dev.trifold.storage.Location;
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
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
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
  private final LibraryStorage storage;
  private final HoodieTableMetaClient table;
  private final HoodieTimeline timeline;
  private final AvroColumns columns = new AvroColumns();
  private final List<String> partitionBy;

  private HudiReadBack(HudiFolder hoodie) {
    this.hoodie = hoodie;
    this.storage = new LibraryStorage(hoodie);
    this.table = open(LibraryStorage.TABLE);
    this.timeline = table.getCommitsAndCompactionTimeline().filterCompletedAndCompactionInstants();
    this.partitionBy = List.of(table.getTableConfig().getPartitionFields().orElse(new String[0]));
  }

  public static ReadBack read(HudiFolder hoodie) {
    return read(hoodie, Optional.empty());
  }

  /** Reads the newest commit, or travels to an instant. */
  public static ReadBack read(HudiFolder hoodie, Optional<String> asOf) {
    if (hoodie.storage().stat(hoodie.paths().properties()).isEmpty()) {
      throw TrifoldException.notFound(hoodie.paths().properties().display());
    }
    return explained(hoodie, () -> new HudiReadBack(hoodie).readAsOf(asOf));
  }

  static <T> T explained(HudiFolder hoodie, Callable<T> read) {
    try {
      return read.call();
    } catch (Exception e) {
      throw TrifoldException.within(e)
          .filter(ours -> ours.kind() != TrifoldException.Kind.NOT_FOUND)
          .orElseGet(
              () ->
                  TrifoldException.damagedTarget(
                      "Hudi cannot read " + hoodie.paths().root().display() + ": " + sentence(e),
                      e));
    }
  }

  private static String sentence(Exception e) {
    String reason = e.getMessage() == null ? e.getClass().getSimpleName() : e.getMessage().strip();
    return reason.endsWith(".") ? reason : reason + ".";
  }

  private HoodieTableMetaClient open(String path) {
    return HoodieTableMetaClient.builder().setStorage(storage).setBasePath(path).build();
  }

  private ReadBack readAsOf(Optional<String> asOf) throws IOException {
    asOf.ifPresent(instant -> TimelineUtils.validateTimestampAsOf(table, instant));
    HoodieTimeline earlier = asOf.map(timeline::findInstantsBeforeOrEquals).orElse(timeline);
    if (earlier.empty() || !table.getTableConfig().isMetadataTableAvailable()) {
      throw new IOException("it has no commit, or no metadata table");
    }
    HoodieInstant last = earlier.lastInstant().get();
    Location file =
        hoodie.paths().root().resolve(table.getInstantFileNameGenerator().getFileName(last));
    Position position =
        CommitFile.readHeader(hoodie.storage(), file)
            .orElseThrow(() -> HudiErrors.foreignCommit(file))
            .position();
    columns.addAll(timeline.readCommitMetadata(last).getMetadata("schema"));
    SortedMap<String, Map<String, Long>> partitions =
        LibraryListing.read(storage, table, open(LibraryStorage.TABLE + "/.hoodie/metadata"));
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
                  explained(
                      hoodie, () -> visible(batch(partitions, rest.nextInt(), batches), last)));
            }
            return Optional.ofNullable(ready.poll());
          };
        };
    return new ReadBack(
        position, columns.types(), columns.required(), partitionBy, scan, Refusals::checkHazards);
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
    try (var view = new HoodieTableFileSystemView(table, timeline, files.entries())) {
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
        storage.locationOf(file.getStoragePath()),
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
    for (int i = 0; i < partitionBy.size(); i++) {
      values.add(
          PartitionFolders.valueOf(
              texts.get(i), columns.types().getOrDefault(partitionBy.get(i), "")));
    }
    return values;
  }
}
