package dev.trifold.delta.writer;

import dev.trifold.error.TrifoldException;
import dev.trifold.storage.StoredFile;
import java.util.List;
import java.util.Optional;

/**
 * The newest commit of a Delta target, as it was read or written.
 *
 * @param version the highest that is taken, or -1
 * @param header empty if there is no commit of ours on top
 * @param fault why only a repair or a rebuild can follow
 * @param listed may be older than the commit
 */
record DeltaHead(
    DeltaFolder folder,
    long version,
    Optional<CommitHeader> header,
    Optional<TrifoldException> fault,
    LogContents listed) {
  DeltaHead sound() {
    if (fault.isPresent()) {
      throw fault.get();
    }
    return this;
  }

  boolean isRestarting() {
    return header.filter(held -> held.restartsAt(version)).isPresent();
  }

  boolean isMoved() {
    return header
        .filter(held -> !held.table().equals(folder.place().table().toString()))
        .isPresent();
  }

  DeltaHead then(CommitHeader next) {
    return new DeltaHead(folder, version + 1, Optional.of(next), Optional.empty(), listed);
  }

  /** With a new listing. Throws {@code CONFLICT} if this is no longer the newest commit. */
  DeltaHead confirmed() {
    var now = new LogContents(folder.storage().list(folder.log(), ""));
    if (now.newest() != version) {
      throw lostRace();
    }
    return new DeltaHead(folder, version, header, fault, now);
  }

  /** The files of the log that give a version. */
  List<StoredFile> segment(LogContents.Kind summary, long upTo) {
    return listed
        .segment(summary, header.orElseThrow().history().start(), upTo)
        .orElseThrow(DeltaHead::lostRace);
  }

  static TrifoldException lostRace() {
    return TrifoldException.conflict("Another sync committed to the Delta target first.");
  }
}
