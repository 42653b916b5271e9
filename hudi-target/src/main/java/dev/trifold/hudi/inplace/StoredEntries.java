package dev.trifold.hudi.inplace;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.CountedLog;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.FileEntry;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.ListingFile;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Reads back what a slice lists and commits hide, checking each file against its checksum. */
final class StoredEntries {
  private static final long READ_AHEAD_BYTES = 16 << 20;

  private final HudiFolder hoodie;
  private final Slice slice;

  StoredEntries(HudiFolder hoodie, Slice slice) {
    this.hoodie = hoodie;
    this.slice = slice;
  }

  /** The entries of the recent logs; a file's newer one before its older. */
  void forEachRecent(Consumer<FileEntry> action) {
    forEachIn(slice.recent(), slice.entries(), action);
  }

  void forEachArchived(List<CountedLog> logs, Consumer<FileEntry> action) {
    forEachIn(CountedLog.filesOf(logs), CountedLog.entriesIn(logs), action);
  }

  /** The newest entry of each file that is not hidden, as of an instant. */
  void forEachLive(String instant, FingerprintSet hidden, Consumer<FileEntry> action) {
    var recent = new FingerprintSet();
    forEachRecent(
        entry -> {
          Fingerprint file = entry.path().fingerprint();
          if (entry.instant().compareTo(instant) <= 0
              && !hidden.contains(file)
              && recent.add(file)) {
            action.accept(entry);
          }
        });
    forEachArchived(
        slice.archived(),
        entry -> {
          Fingerprint file = entry.path().fingerprint();
          if (!entry.isPlaceholder() && !hidden.contains(file) && !recent.contains(file)) {
            action.accept(entry);
          }
        });
  }

  FingerprintSet hiddenBy(List<Step.Commit> commits) {
    var hidden = new FingerprintSet();
    readCommits(
        commits.stream().filter(commit -> commit.hides() > 0).toList(),
        content -> CommitFile.forEachHidden(content, path -> hidden.add(path.fingerprint())));
    return hidden;
  }

  void readCommits(List<Step.Commit> commits, Consumer<byte[]> action) {
    readEach(commits.stream().map(Step.Commit::file).toList(), hoodie.paths().root(), action);
  }

  /**
   * Ends in {@code DAMAGED_TARGET} unless the entries are as many as were written, so that a
   * compaction never drops one unseen.
   */
  private void forEachIn(List<FileChecksum> logs, long entries, Consumer<FileEntry> action) {
    var read = new AtomicLong();
    readEach(
        logs,
        hoodie.paths().files(),
        log ->
            ListingFile.readLog(log, slice.id(), action.andThen(entry -> read.incrementAndGet())));
    if (read.get() != entries && entries != Slice.UNCOUNTED) {
      throw TrifoldException.damagedTarget(
          "The Hudi table's file list in "
              + hoodie.paths().files().display()
              + " gives "
              + read
              + " of its "
              + entries
              + " entries.",
          null);
    }
  }

  private void readEach(List<FileChecksum> files, Location folder, Consumer<byte[]> action) {
    int end = 0;
    while (end < files.size()) {
      int start = end;
      for (long bytes = 0; end < files.size() && bytes < READ_AHEAD_BYTES; end++) {
        bytes += files.get(end).bytes();
      }
      hoodie
          .ioExecutor()
          .ahead(files.subList(start, end), file -> file.read(hoodie.storage(), folder))
          .forEachRemaining(action);
    }
  }
}
