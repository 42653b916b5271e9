package dev.trifold.hudi.readback;

import static java.util.Objects.requireNonNull;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.limits.PartitionFolders;
import dev.trifold.hudi.mirror.CopyEntry;
import dev.trifold.hudi.mirror.CopyFolders;
import dev.trifold.hudi.mirror.CopyIndex;
import dev.trifold.hudi.mirror.MirrorCommitFile;
import dev.trifold.hudi.mirror.MirrorHead;
import dev.trifold.hudi.mirror.MirrorHeadReader;
import dev.trifold.hudi.mirror.MirrorPartitions;
import dev.trifold.hudi.mirror.MirrorSchema;
import dev.trifold.hudi.mirror.MirrorStep;
import dev.trifold.hudi.source.LibraryStorage;
import dev.trifold.model.Cursor;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Type;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.TargetPlace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.jspecify.annotations.Nullable;

/**
 * Reads the mirror as Hudi's file index does with no metadata table: timeline, listing, file system
 * view. Our own index only says what each file that Hudi finds is a copy of.
 */
public final class MirrorReadBack {
  private static final int MAX_ATTEMPTS = 3;

  private final HudiFolder hoodie;
  private final TargetPlace place;
  private final Map<String, CopyEntry> entries = new HashMap<>();

  private MirrorReadBack(HudiFolder hoodie, TargetPlace place) {
    this.hoodie = hoodie;
    this.place = place;
  }

  /** Reads the newest commit, or travels to an instant. Only live copies name their source. */
  public static ReadBack read(HudiFolder hoodie, TargetPlace place, Optional<String> asOf) {
    LibraryTimeline.requireTable(hoodie);
    // The index and the timeline are read one after the other, and a sync may come between.
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      Set<String> before = timelineOf(hoodie);
      try {
        ReadBack back =
            LibraryTimeline.explained(
                hoodie, () -> new MirrorReadBack(hoodie, place).readAsOf(asOf));
        if (before.equals(timelineOf(hoodie))) {
          return back;
        }
      } catch (TrifoldException e) {
        if (before.equals(timelineOf(hoodie))) {
          throw e;
        }
      }
    }
    throw TrifoldException.conflict("The mirror changed each time that it was read.");
  }

  private static Set<String> timelineOf(HudiFolder hoodie) {
    return hoodie.listRoot().names().stream()
        .filter(MirrorCommitFile::isCommit)
        .collect(Collectors.toSet());
  }

  private ReadBack readAsOf(Optional<String> asOf) throws IOException {
    LibraryTimeline library = LibraryTimeline.read(hoodie, asOf);
    AvroColumns columns = library.columns();
    columns.types().remove(MirrorSchema.LOCAL_TIME_MARKER);
    // As the copies have it, and as catalogs declare it.
    columns
        .types()
        .replaceAll(
            (name, type) ->
                type.equals(Type.Simple.TIMESTAMP_NTZ.sql()) ? Type.Simple.LONG.sql() : type);
    MirrorPartitions partitions = readIndex();
    List<ReadBack.Listed> listed = new ArrayList<>();
    Set<String> stored = new HashSet<>();
    for (String folder : new CopyFolders(hoodie).of(partitions)) {
      var path = new StoragePath(LibraryStorage.TABLE + (folder.isEmpty() ? "" : "/" + folder));
      List<StoragePathInfo> listing =
          library.storage().listDirectEntries(path, file -> file.getName().endsWith(".parquet"));
      if (listing.isEmpty()
          || !(folder.isEmpty()
              || HoodiePartitionMetadata.hasPartitionMetadata(library.storage(), path))) {
        continue;
      }
      listing.forEach(file -> stored.add(folder + "/" + file.getPath().getName()));
      List<@Nullable Object> partition = new ArrayList<>();
      for (String text : PartitionFolders.textsIn(folder)) {
        partition.add(
            PartitionFolders.valueOf(
                text,
                requireNonNull(columns.types().get(partitions.columns().get(partition.size())))));
      }
      try (var view = new HoodieTableFileSystemView(library.table(), library.timeline(), listing)) {
        view.getLatestMergedFileSlicesBeforeOrOn(folder, library.last().requestedTime())
            .forEach(slice -> listed.add(listed(folder, partition, slice.getBaseFile().get())));
      }
    }
    requireEveryCopy(stored);
    return new ReadBack(
        library.position(),
        columns.types(),
        columns.required(),
        library.partitionBy(),
        () -> Cursor.over(listed.iterator()),
        copy -> {});
  }

  private MirrorPartitions readIndex() {
    var reader = new MirrorHeadReader(hoodie, place.claim());
    MirrorHead head = reader.read();
    MirrorStep step =
        (head.damage().isEmpty() ? reader.visible(head) : head.step())
            .orElseThrow(() -> head.damage().orElseGet(HudiErrors::lostRace));
    new CopyIndex(hoodie, step.contents().index())
        .all()
        .forEach(entry -> entries.put(entry.name().fileId(), entry));
    return step.partitions();
  }

  /** Hudi would pass over a lost copy in silence. */
  private void requireEveryCopy(Set<String> stored) {
    for (CopyEntry entry : entries.values()) {
      if (!stored.contains(entry.folder() + "/" + entry.fileName())) {
        throw HudiErrors.missing(place.folder().resolve(entry.path()));
      }
    }
  }

  private ReadBack.Listed listed(
      String folder, List<@Nullable Object> partition, HoodieBaseFile file) {
    return new ReadBack.Listed(
        (folder.isEmpty() ? place.folder() : place.folder().resolve(folder))
            .resolve(file.getFileName()),
        file.getFileSize(),
        OptionalLong.empty(),
        partition,
        Map.of(),
        Optional.ofNullable(entries.get(file.getFileId())).map(CopyEntry::deletedRows).orElse(0L),
        () -> LongStream.empty().iterator(),
        Optional.ofNullable(entries.get(file.getFileId()))
            .map(
                entry ->
                    new ReadBack.Copy(
                        Fingerprint.of(entry.sourceIn(place.table())),
                        state -> new MirrorSchema(state.schema()).layout(entry.commitTime()))));
  }
}
