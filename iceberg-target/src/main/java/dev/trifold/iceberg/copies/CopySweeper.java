package dev.trifold.iceberg.copies;

import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.model.Fingerprint;
import dev.trifold.spi.CopyName;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Deletes the copies that the newest snapshot lacks: once no snapshot has named one for the
 * readers' grace, and in any case once the source's file retention has passed since it was dropped.
 */
public final class CopySweeper {
  /**
   * A sweep of more calls is followed by a second's rest for each, so that a commit's cost follows
   * its change.
   */
  private static final int CALLS_WITHOUT_REST = 50;

  private static final int FILES_PER_LISTING = 1000;

  private final IcebergFolder folder;
  private final Location recordFile;
  private final Duration readerGrace;
  private final Clock clock;
  private SweepRecord last = SweepRecord.NONE;

  public CopySweeper(IcebergFolder folder, Duration readerGrace, Clock clock) {
    this.folder = folder;
    this.recordFile = folder.metadata().resolve("copies-v1.bin");
    this.readerGrace = readerGrace;
    this.clock = clock;
  }

  /**
   * Sweeps if it is due, and says when it is next.
   *
   * @param catalogLags whether a catalog may name metadata whose snapshot has expired
   * @param requireNewest throws a conflict if a later commit has replaced the metadata
   */
  public Optional<Instant> sweep(
      MetadataJson metadata,
      Supplier<Duration> fileRetention,
      BooleanSupplier catalogLags,
      Runnable requireNewest) {
    long generation = metadata.copies().generation();
    if (generation == 0) {
      return Optional.empty();
    }
    long now = clock.millis();
    if (last.dueAt(generation) <= now) {
      SweepRecord stored = read();
      if (stored.dueAt(generation) <= now) {
        stored =
            sweep(
                metadata, stored, fileRetention.get().toMillis(), catalogLags, requireNewest, now);
      }
      last = stored.withoutCopies();
    }
    return Optional.of(last.dueAt(generation))
        .filter(due -> due != SweepRecord.NEVER)
        .map(Instant::ofEpochMilli);
  }

  private SweepRecord sweep(
      MetadataJson metadata,
      SweepRecord earlier,
      long retention,
      BooleanSupplier catalogLags,
      Runnable requireNewest,
      long now) {
    long generation = metadata.copies().generation();
    Map<Fingerprint, CopyName> surplus = listEarlierThan(generation);
    if (surplus.isEmpty() && earlier.generation() == 0) {
      return new SweepRecord(generation, 0, SweepRecord.NEVER, Map.of());
    }
    long listings = 1L + surplus.size() / FILES_PER_LISTING;
    var walk = new SnapshotWalk(folder);
    walk.visit(
        metadata.currentSnapshot(),
        file -> folder.copyAt(file.path()).ifPresent(name -> surplus.remove(name.fingerprint())));
    Map<Fingerprint, OptionalLong> named = namedByOlderSnapshots(metadata, surplus.keySet(), walk);
    if (!surplus.isEmpty()) {
      // A later commit may have taken a copy back, and cleaned away the snapshot that named it.
      requireNewest.run();
    }
    // Neither another writer's manifests nor a catalog's older metadata are read: they may name
    // any.
    boolean mayBeNamed =
        named.size() < surplus.size()
            && (metadata.snapshots().stream().anyMatch(snapshot -> snapshot.attempt().isEmpty())
                || catalogLags.getAsBoolean());
    long newestCommit = Math.min(now, metadata.currentSnapshot().timeMillis());

    Map<Fingerprint, SweepRecord.Waiting> waiting = new HashMap<>();
    List<Location> dead = new ArrayList<>();
    long due = SweepRecord.NEVER;
    for (var copy : surplus.entrySet()) {
      SweepRecord.Waiting seen =
          earlier
              .waiting()
              .getOrDefault(
                  copy.getKey(), new SweepRecord.Waiting(newestCommit, SweepRecord.NEVER));
      long dropped = named.getOrDefault(copy.getKey(), OptionalLong.empty()).orElse(seen.dropped());
      boolean needed = mayBeNamed || named.containsKey(copy.getKey());
      long unnamed = needed ? SweepRecord.NEVER : Math.min(now, seen.unnamed());
      long goes =
          Math.min(
              after(Math.min(dropped, now), retention), after(unnamed, readerGrace.toMillis()));
      if (goes <= now) {
        dead.add(folder.data().resolve(copy.getValue().text()));
      } else {
        waiting.put(copy.getKey(), new SweepRecord.Waiting(dropped, unnamed));
        due = Math.min(due, goes);
      }
    }
    folder.storage().delete(dead);

    long calls = listings + walk.reads();
    long restsUntil =
        calls <= CALLS_WITHOUT_REST
            ? 0
            : now + Math.min(retention, Duration.ofSeconds(calls).toMillis());
    var record = new SweepRecord(generation, restsUntil, Math.max(due, restsUntil), waiting);
    folder.storage().write(recordFile, record.encode());
    return record;
  }

  /** A copy of the table's own generation may be part of a commit in flight. */
  private Map<Fingerprint, CopyName> listEarlierThan(long generation) {
    Map<Fingerprint, CopyName> copies = new HashMap<>();
    for (StoredFile file : folder.storage().list(folder.data(), "")) {
      CopyName.parse(file.name())
          .filter(name -> name.generation() < generation)
          .ifPresent(name -> copies.put(name.fingerprint(), name));
    }
    return copies;
  }

  /** For each sought copy that one names, when the main line dropped it, if that is still known. */
  private Map<Fingerprint, OptionalLong> namedByOlderSnapshots(
      MetadataJson metadata, Set<Fingerprint> sought, SnapshotWalk walk) {
    Map<SnapshotRecord, OptionalLong> replaced = new LinkedHashMap<>();
    List<SnapshotRecord> line = metadata.mainLine();
    for (int i = line.size() - 2; i >= 0; i--) {
      replaced.put(line.get(i), OptionalLong.of(line.get(i + 1).timeMillis()));
    }
    metadata.snapshots().forEach(snapshot -> replaced.putIfAbsent(snapshot, OptionalLong.empty()));
    replaced.remove(metadata.currentSnapshot());

    Map<Fingerprint, OptionalLong> named = new HashMap<>();
    replaced.forEach(
        (snapshot, time) -> {
          if (named.size() < sought.size() && snapshot.attempt().isPresent()) {
            walk.visitIfWhole(
                snapshot,
                file ->
                    folder
                        .copyAt(file.path())
                        .map(CopyName::fingerprint)
                        .filter(sought::contains)
                        .ifPresent(copy -> named.putIfAbsent(copy, time)));
          }
        });
    return named;
  }

  private SweepRecord read() {
    try {
      return SweepRecord.decode(folder.storage().read(recordFile));
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
      return SweepRecord.NONE;
    }
  }

  private static long after(long time, long wait) {
    return time > SweepRecord.NEVER - wait ? SweepRecord.NEVER : time + wait;
  }
}
