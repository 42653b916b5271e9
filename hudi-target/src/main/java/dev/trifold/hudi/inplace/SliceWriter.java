package dev.trifold.hudi.inplace;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.CountedLog;
import dev.trifold.hudi.format.FileEntry;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Instants;
import dev.trifold.hudi.format.ListingFile;
import dev.trifold.hudi.format.LogWriter;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A new slice of the metadata table. Readers ignore it until a step that names it is carried out.
 * It must show the same rows as the slice before it, for as long as that step's commit is missing.
 */
final class SliceWriter implements AutoCloseable {
  /** Bounds the emptied partitions for which one step writes a placeholder. */
  private static final int MAX_PLACEHOLDERS = 1000;

  private final HudiFolder hoodie;
  private final TimelineHead base;
  private final String after;
  private final LogWriter recent;
  private final LogWriter archived;
  private final Set<String> folders = new HashSet<>();
  private final Set<String> emptied = new LinkedHashSet<>();
  private Optional<Slice.Draft> draft = Optional.empty();
  private String id = "";
  private long baseBytes;
  private boolean mayBeClaimed;
  private boolean raced;

  /** Starts a slice whose id sorts after the given one. */
  SliceWriter(HudiFolder hoodie, TimelineHead base, String after) {
    this.hoodie = hoodie;
    this.base = base;
    this.after = after;
    this.recent = new LogWriter(hoodie, this::reserve, base.number() + 1);
    this.archived = recent.sibling();
  }

  /** Goes on with the base's draft, or starts a slice if it has none. */
  static SliceWriter continuing(HudiFolder hoodie, TimelineHead base) {
    Step before = base.step().orElseThrow();
    var writer = new SliceWriter(hoodie, base, before.lastSlice());
    writer.draft = before.draft();
    if (writer.draft.isPresent()) {
      writer.id = writer.draft.get().id();
      writer.baseBytes = writer.draft.get().baseBytes();
    }
    return writer;
  }

  /** No file may be given two archived entries. */
  void add(FileEntry entry) {
    folders.add(entry.path().folder());
    (entry.instant().equals(Instants.ARCHIVED) ? archived : recent).add(entry);
  }

  /** Notes an entry that is not carried over, and that may be the last of its folder. */
  void drop(FileEntry entry) {
    emptied.add(entry.path().folder());
  }

  /**
   * Stores the rest of an instalment. From here on a claim may name the slice.
   *
   * @param done see {@link Slice.Draft}
   */
  Slice.Draft pause(String cutoff, int done) {
    List<CountedLog> logs = finishArchived();
    var paused = new Slice.Draft(reserve(), baseBytes, cutoff, done, logs);
    mayBeClaimed = true;
    return paused;
  }

  /** Stores the rest. From here on a claim may name the slice. */
  Slice finish(String former, String cutoff, boolean partitioned) {
    if (!partitioned) {
      emptied.add("");
    }
    recent.flush();
    List<CountedLog> archivedLogs = finishArchived();
    archivedLogs.sort(Comparator.comparingLong(log -> -log.entries()));
    List<CountedLog> recentLogs = recent.finish();
    var slice =
        new Slice(
            reserve(),
            former,
            base.number() + 1,
            baseBytes,
            cutoff,
            0,
            CountedLog.filesOf(recentLogs),
            CountedLog.entriesIn(recentLogs),
            archivedLogs);
    mayBeClaimed = true;
    return slice;
  }

  private List<CountedLog> finishArchived() {
    int placeholders = 0;
    for (String folder : emptied) {
      if (!folders.contains(folder) && placeholders++ < MAX_PLACEHOLDERS) {
        archived.add(FileEntry.placeholder(folder));
      }
    }
    List<CountedLog> logs = new ArrayList<>(archived.finish());
    draft.ifPresent(earlier -> logs.addAll(earlier.archived()));
    return logs;
  }

  /** Another step took the number. */
  void lost() {
    mayBeClaimed = false;
    raced = true;
  }

  /**
   * Removes a slice that no claim can name. A draft's logs stay: a winner may have written them
   * too.
   */
  @Override
  public void close() {
    List<CountedLog> logs = new ArrayList<>(recent.abandon());
    logs.addAll(archived.abandon());
    if (id.isEmpty() || mayBeClaimed || draft.isPresent()) {
      return;
    }
    HudiPaths paths = hoodie.paths();
    try {
      hoodie
          .storage()
          .delete(logs.stream().map(log -> paths.files().resolve(log.file().name())).toList());
      // The base goes only if no log can be left, since another writer may then take the id.
      if (recent.allAccountedFor() && archived.allAccountedFor()) {
        hoodie.storage().delete(List.of(paths.files().resolve(HudiPaths.baseName(id))));
      }
      if (base.number() == 0 && !raced) {
        for (Location folder : List.of(paths.files(), paths.metadata(), paths.root())) {
          hoodie.storage().delete(List.of(folder));
        }
      }
    } catch (TrifoldException e) {
      // The clean-up after a later slice removes what is left.
    }
    id = "";
  }

  /**
   * Takes an id by creating its base file, which lists nothing. Hudi 1.x tells slices apart only by
   * their base files.
   */
  private String reserve() {
    String candidate = after;
    while (id.isEmpty()) {
      candidate = Instants.next(hoodie.clock().instant(), candidate) + HudiPaths.SLICE_SUFFIX;
      // The mark makes the content ours alone, without which two racers may both be told they won.
      byte[] content = new ListingFile().asBase(ThreadLocalRandom.current().nextLong());
      Location file = hoodie.paths().files().resolve(HudiPaths.baseName(candidate));
      if (hoodie.storage().createIfAbsent(file, content)) {
        id = candidate;
        baseBytes = content.length;
      }
    }
    return id;
  }
}
