package dev.trifold.delta.writer;

import dev.trifold.delta.schema.OwnLog;
import dev.trifold.delta.writer.LogContents.Kind;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.spi.FolderClaim;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.StoredFile;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a Delta target, in its own folder or at the source's root, and judges its log. */
final class DeltaHeadReader {
  private record Known(StoredFile commit, Optional<CommitHeader> header) {}

  private final DeltaFolder own;
  private final DeltaFolder atRoot;
  private boolean wasAtRoot;
  private Optional<Known> last = Optional.empty();

  DeltaHeadReader(TargetPlace place, SyncContext context) {
    this.own = new DeltaFolder(place, place.folder(), context);
    this.atRoot = new DeltaFolder(place, place.table(), context);
  }

  DeltaFolder own() {
    return own;
  }

  /**
   * Whether there is any log, ours or not, in the target's own folder, or one of ours at the root.
   */
  boolean exists() {
    return find().listed().newest() >= 0;
  }

  /** Throws {@code FAILED} for a log that is not ours. */
  DeltaHead read() {
    own.place().claim().ifPresent(FolderClaim::check);
    DeltaHead found = find();
    return found.version() < 0 ? found : judged(found.folder(), found.listed());
  }

  /** Where a first commit goes that is asked for at the root. */
  DeltaHead emptyAtRoot() {
    DeltaHead head = listed(atRoot);
    if (head.version() >= 0) {
      throw isOurs(atRoot, head.listed()) ? DeltaHead.lostRace() : foreign(atRoot);
    }
    return head;
  }

  private DeltaHead find() {
    List<DeltaFolder> places =
        own.place().claim().isPresent()
            ? List.of(own)
            : wasAtRoot ? List.of(atRoot, own) : List.of(own, atRoot);
    for (DeltaFolder folder : places) {
      DeltaHead head = listed(folder);
      if (head.version() >= 0 && (!folder.isAtRoot() || isOurs(folder, head.listed()))) {
        wasAtRoot = folder.isAtRoot();
        return head;
      }
    }
    return new DeltaHead(own, -1, Optional.empty(), Optional.empty(), new LogContents(List.of()));
  }

  private static DeltaHead listed(DeltaFolder folder) {
    var listed = new LogContents(folder.storage().list(folder.log(), ""));
    return new DeltaHead(folder, listed.newest(), Optional.empty(), Optional.empty(), listed);
  }

  private DeltaHead judged(DeltaFolder folder, LogContents listed) {
    Map.Entry<Long, StoredFile> newest = listed.of(Kind.COMMIT).lastEntry();
    Optional<CommitHeader> header = Optional.empty();
    Optional<TrifoldException> fault;
    try {
      header = newest == null ? header : headerOf(folder, newest.getValue());
      fault = faultOf(folder, listed, header);
    } catch (TrifoldException e) {
      if (!e.is(ErrorCode.TARGET_DAMAGED)) {
        throw e;
      }
      fault = Optional.of(e);
    }
    return new DeltaHead(folder, listed.newest(), header, fault, listed);
  }

  private static Optional<TrifoldException> faultOf(
      DeltaFolder folder, LogContents listed, Optional<CommitHeader> header) {
    NavigableMap<Long, StoredFile> commits = listed.of(Kind.COMMIT);
    if (header.isEmpty() && !isOurs(folder, listed)) {
      throw foreign(folder);
    }
    if (header.isEmpty() && !commits.isEmpty()) {
      return Optional.of(
          new TrifoldException(
              TrifoldException.Kind.DAMAGED_TARGET,
              ErrorCode.FOREIGN_COMMIT,
              "Someone else wrote " + commits.lastEntry().getValue().location().display() + ".",
              Advice.of("Write only to the source. ", Fix.rebuild(), " to discard the change.")));
    }
    boolean isWhole =
        header
            .filter(held -> commits.lastKey() == listed.newest() && reaches(listed, held))
            .isPresent();
    return isWhole
        ? Optional.empty()
        : Optional.of(
            TrifoldException.damagedTarget(
                "The Delta log in " + folder.root().display() + " has lost a file.", null));
  }

  /** After a restart, only a checkpoint keeps readers from the commits before it. */
  private static boolean reaches(LogContents listed, CommitHeader header) {
    long start = header.history().start();
    long version = listed.newest();
    return start <= version
        && listed.segment(Kind.INDEX, start, version).isPresent()
        && listed
            .segment(Kind.CHECKPOINT, start, version)
            .filter(files -> start == 0 || start == version || !LogContents.isCommit(files.get(0)))
            .isPresent();
  }

  private Optional<CommitHeader> headerOf(DeltaFolder folder, StoredFile commit) {
    Known known =
        last.filter(seen -> seen.commit().equals(commit))
            .orElseGet(() -> new Known(commit, CommitHeader.read(folder, commit)));
    last = Optional.of(known);
    return known.header();
  }

  /** Checksums alone make no table. */
  private static boolean isOurs(DeltaFolder folder, LogContents listed) {
    NavigableMap<Long, StoredFile> commits = listed.of(Kind.COMMIT);
    return !listed.of(Kind.INDEX).isEmpty()
        || (commits.isEmpty()
            && listed.of(Kind.CHECKPOINT).isEmpty()
            && !listed.of(Kind.CHECKSUM).isEmpty())
        || Stream.concat(commits.values().stream().limit(2), listed.hint().stream())
            .anyMatch(file -> OwnLog.wrote(folder.storage(), file.location()).orElse(false));
  }

  private static TrifoldException foreign(DeltaFolder folder) {
    return TrifoldException.failed(
        ErrorCode.FOREIGN_TABLE,
        folder.root().display() + " holds a Delta table that Trifold did not write.",
        "Move its log away, or choose another place for the target.");
  }
}
