package dev.trifold.iceberg.commit;

import static java.util.Objects.requireNonNull;

import dev.trifold.iceberg.folder.CommitAttempt;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.ContentFile;
import dev.trifold.iceberg.manifest.Manifest;
import dev.trifold.iceberg.manifest.ManifestEntry;
import dev.trifold.iceberg.manifest.ManifestListEntry;
import dev.trifold.iceberg.manifest.MetricsEncoder;
import dev.trifold.iceberg.manifest.PathIndex;
import dev.trifold.iceberg.manifest.PathLookup;
import dev.trifold.iceberg.manifest.SnapshotManifests;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.spi.Eraser;
import dev.trifold.spi.Target.Mode;
import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The parent snapshot's files, and which of them the commit drops. An incremental commit reads only
 * the manifests that the path index points to; a snapshot reads them all, and keeps what it names.
 * A copy goes by the path of its source.
 */
final class ParentFiles {
  /** What must be written for an added file. A new entry needs its vector anew too. */
  enum Needs {
    NOTHING,
    VECTOR,
    ENTRY
  }

  /** Things that can be known about a path. */
  private enum Fact {
    FILE,
    METRICS,
    FILTERS,
    ANY_VECTOR,
    VECTOR,
    ENTRY_MARKED,
    VECTOR_MARKED,
    LIVE
  }

  private final IcebergFolder folder;
  private final SnapshotManifests parent;
  private final Mode mode;
  private final boolean hasDeletes;
  private final Consumer<ContentFile> observer;

  /** A mark means "drop" in an incremental commit, and "keep" otherwise. */
  private final FingerprintSet facts = new FingerprintSet();

  private final Set<String> consulted = new HashSet<>();
  private final Set<String> losing = new HashSet<>();
  private final PathLookup lookup;
  private final Map<String, Manifest> cached = new HashMap<>();
  private Optional<Location> removedFile = Optional.empty();
  private boolean removesAny;

  /** The observer hears of each data file that is read. */
  ParentFiles(
      IcebergFolder folder, SnapshotManifests parent, Mode mode, Consumer<ContentFile> observer) {
    this.observer = observer;
    this.folder = folder;
    this.parent = parent;
    this.mode = mode;
    this.lookup = new PathLookup(mode == Mode.INCREMENTAL ? parent : SnapshotManifests.NONE);
    this.hasDeletes = parent.all().stream().anyMatch(ManifestListEntry::holdsDeletes);
  }

  /** Reads what is needed to judge a batch. Returns this. */
  ParentFiles prepare(List<FileChange> batch) {
    if (mode == Mode.REBUILD) {
      return this;
    }
    List<ManifestListEntry> needed = new ArrayList<>();
    if (mode == Mode.SNAPSHOT) {
      needed.addAll(consulted.isEmpty() ? parent.all() : List.of());
    } else {
      needed.addAll(lookup.find(hashesOf(batch, true)));
      // A removal only asks whether the file has a vector.
      for (ManifestListEntry manifest : lookup.find(hashesOf(batch, false))) {
        losing.add(manifest.path());
        if (manifest.holdsDeletes()) {
          needed.add(manifest);
        }
      }
    }
    List<ManifestListEntry> wanted =
        needed.stream()
            .filter(manifest -> manifest.liveFiles() > 0 && consulted.add(manifest.path()))
            .toList();
    read(wanted)
        .forEachRemaining(
            manifest -> {
              manifest
                  .entries()
                  .forEach(entry -> learn(entry.file(), manifest.listEntry().marks()));
              if (cached.size() < folder.thresholds().cachedManifests()) {
                cached.put(manifest.listEntry().path(), manifest);
              }
            });
    return this;
  }

  void remove(FileChange.Removed removal) {
    Fingerprint path = Fingerprint.of(removal.location());
    if (holdsVector(path, removal.vectorId())) {
      facts.add(fact(path, Fact.ENTRY_MARKED, 0));
      removedFile = removedFile.or(() -> Optional.of(removal.location()));
      removal.vectorId().ifPresent(id -> facts.add(fact(path, Fact.VECTOR_MARKED, 0)));
    }
  }

  /** Notes that a file is live as described, whether or not it was. */
  Needs upsert(ContentFile file, String marks, DataFile described) {
    if (mode != Mode.INCREMENTAL && !parent.all().isEmpty()) {
      facts.add(fact(folder.sourceOf(file.path()), Fact.LIVE, 0));
    }
    if (consulted.isEmpty()) {
      return Needs.ENTRY;
    }
    Fingerprint path = folder.sourceOf(file.path());
    boolean hadVector = facts.contains(fact(path, Fact.ANY_VECTOR, 0));
    boolean sameVector = holdsVector(path, described.deletionVector().map(DeletionVector::id));
    boolean keepEntry =
        facts.contains(fact(path, Fact.FILE, identityOf(file, marks)))
            && metricsHold(path, file, described, hadVector, sameVector);
    boolean marksDrop = mode == Mode.INCREMENTAL;
    if (keepEntry != marksDrop) {
      facts.add(fact(path, Fact.ENTRY_MARKED, 0));
    }
    if (hadVector && (keepEntry && sameVector) != marksDrop) {
      facts.add(fact(path, Fact.VECTOR_MARKED, 0));
    }
    return !keepEntry ? Needs.ENTRY : sameVector ? Needs.NOTHING : Needs.VECTOR;
  }

  /**
   * Rewrites the manifests that lose an entry, and returns those of the parent that stay as they
   * are.
   */
  List<ManifestListEntry> withoutDropped(ManifestWriter writer, SnapshotSummary summary) {
    List<ManifestListEntry> untouched = new ArrayList<>();
    List<ManifestListEntry> suspects = new ArrayList<>();
    for (ManifestListEntry manifest : parent.all()) {
      if (manifest.liveFiles() > 0) {
        (mode != Mode.INCREMENTAL
                    || consulted.contains(manifest.path())
                    || losing.contains(manifest.path())
                ? suspects
                : untouched)
            .add(manifest);
      }
    }
    read(suspects)
        .forEachRemaining(
            manifest -> {
              if (mode != Mode.REBUILD) {
                parent.index().learn(folder, manifest);
              }
              List<ManifestEntry> entries = new ArrayList<>();
              // Before format 4, deleted entries stood among the live ones, with their bounds.
              boolean changed = manifest.listEntry().deleted().files() > 0;
              for (ManifestEntry entry : manifest.entries()) {
                if (isDropped(entry.file())) {
                  summary.removed(entry.file());
                  writer.delete(manifest, entry);
                  noteIfRemoved(entry.file());
                  changed = true;
                } else {
                  entries.add(entry);
                }
              }
              if (changed) {
                writer.rewrite(manifest, entries);
              } else {
                untouched.add(manifest.listEntry());
              }
            });
    return untouched;
  }

  /**
   * What the commit removes from the table, once the manifests are written. A snapshot does not
   * tell the path of a copy's source. It jumps when the log is cleaned, so that counts as vacuumed.
   */
  Optional<Eraser.Removal> removal(long version) {
    return removedFile.isPresent() || removesAny
        ? Optional.of(
            new Eraser.Removal(
                version, removedFile, removedFile.isPresent() ? Instant.MAX : Instant.EPOCH))
        : Optional.empty();
  }

  private void noteIfRemoved(ContentFile dropped) {
    if (mode != Mode.INCREMENTAL
        && removedFile.isEmpty()
        && dropped.deletes() == null
        && !facts.contains(fact(folder.sourceOf(dropped.path()), Fact.LIVE, 0))) {
      removesAny = true;
      removedFile =
          folder.copyAt(dropped.path()).isPresent()
              ? Optional.empty()
              : Optional.of(Location.parse(dropped.path()));
    }
  }

  private static int[] hashesOf(List<FileChange> batch, boolean ofAdded) {
    int[] hashes = new int[batch.size()];
    int count = 0;
    for (FileChange change : batch) {
      if (ofAdded && change instanceof FileChange.Added added) {
        hashes[count++] = PathIndex.hashOf(Fingerprint.of(added.file().location()));
      } else if (!ofAdded && change instanceof FileChange.Removed removed) {
        hashes[count++] = PathIndex.hashOf(Fingerprint.of(removed.location()));
      }
    }
    return Arrays.copyOf(hashes, count);
  }

  /** Whether the file is held with exactly this deletion vector, or with none. */
  private boolean holdsVector(Fingerprint path, Optional<String> vectorId) {
    return vectorId.isPresent()
        ? facts.contains(fact(path, Fact.VECTOR, DeleteFileWriter.markOf(vectorId.get())))
        : !facts.contains(fact(path, Fact.ANY_VECTOR, 0));
  }

  /**
   * Statistics that came without a deletion vector hold under any. Those that came with one may
   * describe only the rows that it left, so they stay only if the new ones claim the same.
   */
  private boolean metricsHold(
      Fingerprint path,
      ContentFile file,
      DataFile described,
      boolean hadVector,
      boolean sameVector) {
    boolean hasVector = described.deletionVector().isPresent();
    if (hasVector && !hadVector) {
      return true;
    }
    // A checkpoint may have lost the statistics that the file's commit had.
    if (sameVector && mode != Mode.INCREMENTAL && described.stats().isEmpty()) {
      return true;
    }
    return hasVector
        ? facts.contains(fact(path, Fact.FILTERS, MetricsEncoder.digestOfFilters(file)))
        : facts.contains(fact(path, Fact.METRICS, MetricsEncoder.digestOfAll(file)));
  }

  private void learn(ContentFile file, String marks) {
    Fingerprint path = folder.sourceOf(file.dataPath());
    if (file.deletes() != null) {
      facts.add(fact(path, Fact.ANY_VECTOR, 0));
      facts.add(fact(path, Fact.VECTOR, CommitAttempt.markOf(file.path())));
    } else {
      observer.accept(file);
      facts.add(fact(path, Fact.FILE, identityOf(file, marks)));
      facts.add(fact(path, Fact.METRICS, MetricsEncoder.digestOfAll(file)));
      if (hasDeletes) {
        facts.add(fact(path, Fact.FILTERS, MetricsEncoder.digestOfFilters(file)));
      }
    }
  }

  private static long identityOf(ContentFile file, String marks) {
    return file.identity() + Fingerprint.of(marks).low();
  }

  private boolean isDropped(ContentFile file) {
    boolean marked =
        facts.contains(
            fact(
                folder.sourceOf(file.dataPath()),
                file.deletes() == null ? Fact.ENTRY_MARKED : Fact.VECTOR_MARKED,
                0));
    return marked == (mode == Mode.INCREMENTAL);
  }

  private Iterator<Manifest> read(List<ManifestListEntry> manifests) {
    Map<String, Manifest> known = Map.copyOf(cached);
    return folder
        .ioExecutor()
        .ahead(
            manifests,
            manifest ->
                known.containsKey(manifest.path())
                    ? requireNonNull(known.get(manifest.path()))
                    : Manifest.read(folder, manifest));
  }

  @SuppressWarnings("EnumOrdinal") // Facts are never stored.
  private static Fingerprint fact(Fingerprint path, Fact fact, long value) {
    return new Fingerprint(
        path.high() + 2L * fact.ordinal(),
        path.low() + (value + fact.ordinal()) * 0x9E3779B97F4A7C15L);
  }
}
