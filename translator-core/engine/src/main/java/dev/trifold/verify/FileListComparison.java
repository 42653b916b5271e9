package dev.trifold.verify;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.model.TableState;
import dev.trifold.spi.DataFiles;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Compares a target's files with those of a source's snapshot, in bounded memory. Most files are
 * listed exactly as a sync would describe them, which a digest shows. The others wait, some
 * thousands at a time, for another scan of the target.
 */
final class FileListComparison {
  /** What a waiting file costs beside its statistics, counted in columns. */
  private static final int FILE_OVERHEAD = 10;

  private record Stored(DataFile file, long bytes) {}

  private record Outcome(List<String> differences, Optional<Stored> unlike) {}

  private final ReadBack target;
  private final SyncContext context;
  private final LoggedStats logged;
  private final FileCheck check;
  private final Consumer<String> differ;
  private final int maxWaiting;
  private final Detail detail;

  /** Bounds that came from a footer can be held against nothing else. */
  private final boolean opensFooters;

  private final FingerprintSet listedPaths = new FingerprintSet();
  private final FingerprintSet listedDigests = new FingerprintSet();
  private final FingerprintSet matchedPaths = new FingerprintSet();
  private final Map<Fingerprint, Stored> waiting = new HashMap<>();
  private long files;

  FileListComparison(
      DataFiles dataFiles,
      TableState state,
      ReadBack target,
      SyncContext context,
      boolean footers,
      Detail detail,
      Consumer<String> differ) {
    this.detail = detail;
    this.opensFooters = footers || (detail == Detail.STATISTICS && target.position().footersRead());
    this.target = target;
    this.context = context;
    this.logged = new LoggedStats(state);
    this.check = new FileCheck(dataFiles, context.storage(), target, logged, footers);
    this.differ = differ;
    this.maxWaiting =
        context.thresholds().comparedValues() / (logged.columns().size() + FILE_OVERHEAD);
  }

  /** Returns how many files the snapshot has. */
  long run(Cursor<List<FileChange>> snapshot) {
    try (snapshot) {
      target.files().drain(this::index);
      snapshot.drain(this::compare);
    }
    if (!waiting.isEmpty()) {
      compareWaiting();
    }
    if (matchedPaths.size() < listedPaths.size()) {
      target
          .files()
          .drain(
              file -> {
                if (matchedPaths.add(file.source())) {
                  differ.accept(
                      file.location().display()
                          + " is listed, but is not in the source's version.");
                }
              });
    }
    return files;
  }

  private void index(ReadBack.Listed file) {
    if (!listedPaths.add(file.source())) {
      differ.accept(file.location().display() + " is listed twice.");
    } else if (file.deletedRows() == 0 && file.copy().isEmpty()) {
      listedDigests.add(LoggedStats.digestOf(file));
    }
  }

  private void compare(List<FileChange> batch) {
    List<DataFile> listed = new ArrayList<>();
    for (FileChange change : batch) {
      DataFile file = ((FileChange.Added) change).file();
      Fingerprint path = Fingerprint.of(file.location());
      files++;
      if (listedPaths.contains(path)) {
        matchedPaths.add(path);
        listed.add(file);
      } else {
        differ.accept(
            file.location().display() + " is in the source's version, but is not listed.");
      }
    }
    for (Outcome outcome : context.ioExecutor().mapInSlices(listed, this::compareByDigest)) {
      outcome.differences().forEach(differ);
      outcome
          .unlike()
          .ifPresent(stored -> waiting.put(Fingerprint.of(stored.file().location()), stored));
    }
    if (waiting.size() > maxWaiting) {
      compareWaiting();
    }
  }

  private Outcome compareByDigest(DataFile file) {
    if (opensFooters
        && file.deletionVector().isEmpty()
        && check.asSynced(file, detail).filter(this::isListed).isPresent()) {
      return new Outcome(List.of(), Optional.empty());
    }
    Optional<StoredFile> stored;
    try {
      stored = context.storage().stat(file.location());
    } catch (TrifoldException e) {
      if (e.kind() == TrifoldException.Kind.TRANSIENT) {
        throw e;
      }
      return new Outcome(List.of(e.getMessage()), Optional.empty());
    }
    if (stored.isEmpty()) {
      return new Outcome(List.of(file.location().display() + " does not exist."), Optional.empty());
    }
    long bytes = stored.get().bytes();
    ReadBack.Listed alike = logged.asListed(file, bytes);
    return file.deletionVector().isEmpty() && listedDigests.contains(LoggedStats.digestOf(alike))
        ? new Outcome(check.run(file, bytes, alike), Optional.empty())
        : new Outcome(List.of(), Optional.of(new Stored(file, bytes)));
  }

  private boolean isListed(DataFile shown) {
    DataFile described =
        detail == Detail.STATISTICS
            ? shown
            : shown.with(shown.bytes(), OptionalLong.empty(), List.of());
    return listedDigests.contains(LoggedStats.digestOf(logged.asListed(described, shown.bytes())));
  }

  private void compareWaiting() {
    List<Supplier<List<String>>> checks = new ArrayList<>();
    target
        .files()
        .drain(
            listed -> {
              Stored stored = waiting.remove(listed.source());
              if (stored != null) {
                checks.add(() -> check.run(stored.file(), stored.bytes(), listed));
              }
              if (checks.size() >= context.thresholds().filesPerBatch()) {
                runAll(checks);
              }
            });
    runAll(checks);
  }

  private void runAll(List<Supplier<List<String>>> checks) {
    context.ioExecutor().map(checks, Supplier::get).forEach(found -> found.forEach(differ));
    checks.clear();
  }
}
