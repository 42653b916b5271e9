package dev.trifold.hudi.mirror;

import dev.trifold.hudi.format.DataPath;
import dev.trifold.model.DataFile;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.model.LeftOutColumns;
import dev.trifold.spi.Copier;
import dev.trifold.spi.PlannedCopy;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Decides which of an update's files need a new copy, makes those, and keeps the index in step. */
final class CopyChanges {
  /** What it takes to keep a copy that has the right rows. */
  enum Trust {
    /** Nothing: the schema has changed in no way that matters. */
    INDEX,
    /** A new copy would be the same, byte for byte. */
    DIGEST,
    /** That, and the copy is there. */
    PRESENCE,
    /** That, and the stored copy has its source's values. */
    CONTENT
  }

  private record Outcome(
      List<List<String>> leftOut, Optional<MirrorCommitFile.Written> copy, boolean inspected) {}

  private final MirrorTimeline timeline;
  private final CopyIndex index;
  private final PendingInstant instant;
  private final Copier copier;
  private final MirrorSchema schema;
  private final LeftOutColumns leftOut;
  private final Function<DataFile, String> folders;
  private final Trust trust;
  private final FingerprintSet seen = new FingerprintSet();
  private final List<MirrorCommitFile.Written> written = new ArrayList<>();
  private final List<CopyEntry> retired = new ArrayList<>();
  private final List<CopyEntry> keptOnInspection = new ArrayList<>();
  private long removedFiles;
  private String lastRemoved = "";

  CopyChanges(
      MirrorTimeline timeline,
      CopyIndex index,
      PendingInstant instant,
      Copier copier,
      MirrorSchema schema,
      LeftOutColumns leftOut,
      Function<DataFile, String> folders,
      Trust trust) {
    this.folders = folders;
    this.timeline = timeline;
    this.index = index;
    this.instant = instant;
    this.copier = copier;
    this.schema = schema;
    this.leftOut = leftOut;
    this.trust = trust;
  }

  /**
   * Copies the files that have no fitting copy.
   *
   * @param commitTime for the rows of new files; by default the commit's instant
   */
  void add(List<DataFile> files, Optional<String> commitTime) {
    if (files.isEmpty()) {
      return;
    }

    load(files.stream().map(DataFile::location));
    List<Outcome> outcomes = copier.map(files, file -> copy(file, commitTime));
    for (int i = 0; i < files.size(); i++) {
      String source = sourceOf(files.get(i).location());
      Optional<CopyEntry> held = index.get(source);
      Optional<MirrorCommitFile.Written> copy = outcomes.get(i).copy();
      seen.add(Fingerprint.of(source));
      outcomes.get(i).leftOut().forEach(leftOut::add);
      if (copy.isPresent()) {
        held.ifPresent(retired::add);
        index.put(copy.get().entry());
        written.add(copy.get());
      } else if (outcomes.get(i).inspected()) {
        keptOnInspection.add(held.orElseThrow());
      }
    }
  }

  void remove(List<FileChange.Removed> files) {
    load(files.stream().map(FileChange.Removed::location));
    for (FileChange.Removed file : files) {
      index
          .get(sourceOf(file.location()))
          .filter(held -> held.hasVector(file.vectorId()))
          .ifPresent(this::drop);
    }
  }

  /** Ends a snapshot. */
  void removeUnseen() {
    timeline.reading(index::all).stream()
        .filter(held -> !seen.contains(Fingerprint.of(held.source())))
        .forEach(this::drop);
  }

  Optional<String> newestRemovedTime() {
    return retired.stream().map(CopyEntry::commitTime).max(Comparator.naturalOrder());
  }

  /**
   * The ids of the retired copies. Another process on this instant may judge a file otherwise, as
   * another release can, so the id that its copy would have is hidden too.
   */
  Set<DataPath> hiddenIds(String time) {
    Set<DataPath> ids = new LinkedHashSet<>();
    retired.forEach(entry -> ids.add(entry.fileGroup()));
    keptOnInspection.forEach(
        entry ->
            ids.add(new DataPath(entry.folder(), BaseFileName.of(entry.source(), time).fileId())));
    return ids;
  }

  List<MirrorCommitFile.Written> written() {
    return written;
  }

  boolean retiresAny() {
    return !retired.isEmpty();
  }

  /** The source of one copy that was dropped; empty if none was. */
  String lastRemoved() {
    return lastRemoved;
  }

  long removedFiles() {
    return removedFiles;
  }

  /** Runs on many threads, while nothing changes the index. */
  private Outcome copy(DataFile file, Optional<String> commitTime) {
    String source = sourceOf(file.location());
    Optional<CopyEntry> held = index.get(source);
    String folder = folders.apply(file);
    Optional<CopyEntry> sameRows =
        held.filter(entry -> entry.hasRowsOf(file) && entry.folder().equals(folder));
    if (sameRows.isPresent() && trust == Trust.INDEX && sameRows.get().vouchesFor(file)) {
      return new Outcome(List.of(), Optional.empty(), false);
    }
    String rowsTime =
        held.filter(entry -> entry.coversRowsOf(file))
            .map(CopyEntry::commitTime)
            .or(() -> commitTime)
            .orElseGet(instant::get);
    PlannedCopy plan = copier.plan(file, schema.layout(rowsTime));
    if (sameRows.isPresent() && fits(sameRows.get(), plan)) {
      return new Outcome(plan.leftOut(), Optional.empty(), true);
    }
    var entry = CopyEntry.of(source, folder, file, instant.get(), rowsTime, plan.digest());
    long bytes = instant.writing(() -> copier.make(plan, placeOf(entry)));
    return new Outcome(
        plan.leftOut(), Optional.of(new MirrorCommitFile.Written(entry, bytes, plan.rows())), true);
  }

  private boolean fits(CopyEntry held, PlannedCopy plan) {
    return held.digest() == plan.digest()
        && switch (trust) {
          case INDEX, DIGEST -> true;
          case PRESENCE -> timeline.hoodie().storage().stat(placeOf(held)).isPresent();
          case CONTENT -> plan.isFoundAt(placeOf(held));
        };
  }

  private void drop(CopyEntry entry) {
    index.remove(entry);
    retired.add(entry);
    removedFiles++;
    lastRemoved = entry.source();
  }

  private void load(Stream<Location> files) {
    List<String> sources = files.map(this::sourceOf).toList();
    timeline.reading(
        () -> {
          index.load(sources);
          return true;
        });
  }

  private String sourceOf(Location file) {
    return CopyEntry.sourceOf(file, timeline.place().table());
  }

  private Location placeOf(CopyEntry entry) {
    return timeline.place().folder().resolve(entry.path());
  }
}
