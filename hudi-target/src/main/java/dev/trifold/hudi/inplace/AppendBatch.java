package dev.trifold.hudi.inplace;

import dev.trifold.hudi.format.CountedLog;
import dev.trifold.hudi.format.DataPath;
import dev.trifold.hudi.format.EncodedLog;
import dev.trifold.hudi.format.FileEntry;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.spi.TargetCommit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Small commits in a row, held back so that one claim decides them all. The claim carries their
 * log, so nothing is written for a version that is then refused, or for a race that is lost.
 */
public final class AppendBatch {
  /** A long backlog is shown to readers, and cleaned up, after so many versions. */
  private static final int MAX_VERSIONS = 1000;

  /** Bounds the schemas and bookmarks in one claim. */
  private static final int MAX_HEADER_CHARS = 16 << 20;

  /** One version's changes. */
  record Version(PendingCommit commit, List<FileEntry> added, List<DataPath> removed) {}

  private final HudiFolder hoodie;
  private final Timeline timeline;
  private final List<Version> held = new ArrayList<>();
  private final Set<DataPath> removed = new HashSet<>();
  private long changes;
  private long headerChars;

  /** The newest version that was held back, also if it had to be committed meanwhile. */
  private Optional<TargetCommit> newest = Optional.empty();

  public AppendBatch(HudiFolder hoodie, Timeline timeline) {
    this.hoodie = hoodie;
    this.timeline = timeline;
  }

  /** The instant that the next commit must come after. */
  public String lastInstant(Step base) {
    return held.isEmpty() ? base.newest().instant() : last().instant();
  }

  public List<String> partitioning(Step base) {
    return held.isEmpty() ? base.partitioning() : last().partitioning();
  }

  public boolean isEmpty() {
    return held.isEmpty();
  }

  public void forget() {
    held.clear();
    removed.clear();
    changes = 0;
    headerChars = 0;
    newest = Optional.empty();
  }

  /** See {@code Target.flush}. */
  public Optional<TargetCommit> flush() {
    commitHeld();
    Optional<TargetCommit> shown = newest;
    forget();
    return shown;
  }

  boolean hides(DataPath path) {
    return removed.contains(path);
  }

  /** Whether a version with so many changes must be the last. */
  boolean isFullWith(int more) {
    return changes + more >= hoodie.thresholds().entriesPerLog()
        || headerChars > MAX_HEADER_CHARS
        || held.size() + 1 >= MAX_VERSIONS;
  }

  void hold(Version version, TargetCommit synced) {
    held.add(version);
    removed.addAll(version.removed());
    changes += version.added().size() + version.removed().size();
    headerChars += version.commit().headerChars();
    newest = Optional.of(synced);
  }

  /** Commits a large version, whose logs are written. Nothing may be held back. */
  void commitLarge(PendingCommit large, List<CountedLog> logs) {
    forget();
    append(timeline.head(), List.of(large), 0, logs, Optional.empty());
  }

  /**
   * Versions that would expire at once get no commit: the oldest kept one makes their changes too.
   */
  void commitHeld() {
    if (held.isEmpty()) {
      return;
    }
    List<Version> versions = List.copyOf(held);
    Optional<TargetCommit> shown = newest;
    forget();
    TimelineHead base = timeline.head();
    int skipped = Math.max(0, versions.size() - timeline.keep(base));
    PendingCommit oldestKept = versions.get(skipped).commit();
    List<PendingCommit> commits = new ArrayList<>();
    List<FileEntry> entries = new ArrayList<>();
    for (Version version : versions.subList(0, skipped)) {
      version.removed().forEach(oldestKept::hideForEarlier);
      for (FileEntry entry : version.added()) {
        entries.add(new FileEntry(entry.path(), oldestKept.instant(), entry.bytes()));
      }
    }
    versions.subList(skipped, versions.size()).forEach(version -> entries.addAll(version.added()));
    versions.forEach(version -> commits.add(version.commit()));
    append(base, commits, skipped, List.of(), logOf(entries, base));
    newest = shown;
  }

  /** Lists a file's newer entry first, and of two with one instant only the newer. */
  private static Optional<EncodedLog> logOf(List<FileEntry> oldestFirst, TimelineHead base) {
    if (oldestFirst.isEmpty()) {
      return Optional.empty();
    }
    // The sort is stable, so the later of two with one instant still replaces the earlier.
    oldestFirst.sort(Comparator.comparing(FileEntry::instant, Comparator.reverseOrder()));
    String slice = base.step().orElseThrow().slice().id();
    return Optional.of(EncodedLog.of(oldestFirst, slice, base.number() + 1));
  }

  private void append(
      TimelineHead base,
      List<PendingCommit> versions,
      int skipped,
      List<CountedLog> written,
      Optional<EncodedLog> carried) {
    Step before = base.step().orElseThrow();
    List<Step.Commit> commits = new ArrayList<>(before.commits());
    List<byte[]> contents = new ArrayList<>();
    for (PendingCommit version : versions.subList(skipped, versions.size())) {
      PendingCommit.Encoded encoded = version.encode();
      commits.add(encoded.commit);
      contents.add(encoded.content);
    }
    PendingCommit last = versions.get(versions.size() - 1);
    var step =
        new Step(
            base.number() + 1,
            Step.Kind.APPEND,
            last.position(),
            last.partitioning(),
            timeline.keep(base),
            // A time among skipped versions would give an older version's rows.
            skipped > 0 ? versions.get(skipped).instant() : before.floor(),
            commits,
            contents.size(),
            carried.map(EncodedLog::log),
            before
                .slice()
                .after(
                    versions.size(), carried.isPresent() ? List.of(carried.get().log()) : written),
            before.draft(),
            List.of());
    byte[] log = carried.isPresent() ? carried.get().content() : new byte[0];
    timeline.append(base, step, new StepFile.Contents(log, contents), versions);
  }

  private PendingCommit last() {
    return held.get(held.size() - 1).commit();
  }
}
