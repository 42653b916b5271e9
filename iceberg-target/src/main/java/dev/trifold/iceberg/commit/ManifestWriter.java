package dev.trifold.iceberg.commit;

import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.ContentFile;
import dev.trifold.iceberg.manifest.EntryBuffer;
import dev.trifold.iceberg.manifest.Manifest;
import dev.trifold.iceberg.manifest.ManifestEntry;
import dev.trifold.iceberg.manifest.ManifestLayout;
import dev.trifold.iceberg.manifest.ManifestListEntry;
import dev.trifold.iceberg.manifest.PathIndex;
import dev.trifold.iceberg.manifest.SnapshotHeader;
import dev.trifold.iceberg.manifest.SnapshotManifests;
import dev.trifold.model.Fingerprint;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Writes the manifests of one commit. They are small, so that a removal rewrites little, and sorted
 * by partition within runs of bounded memory, so that a query on one partition opens few of them.
 */
final class ManifestWriter {

  private static final long MAX_BYTES = 1 << 20;

  /**
   * This many small manifests of a like size are merged, so each entry is rewritten only a few
   * times.
   */
  private static final int MERGE_WIDTH = 8;

  private final IcebergFolder folder;
  private final CommitPlan plan;
  private final SnapshotHeader header;
  private final StagedFiles staged;

  /** The files that may share a manifest. */
  private record Group(boolean ofDeletes, String marks) {}

  /** The new entries that are not written yet. */
  private final Map<Group, EntryBuffer> runs = new LinkedHashMap<>();

  /** By the header of their layout. */
  private final Map<Map<String, String>, EntryBuffer> deleted = new LinkedHashMap<>();

  private final List<ManifestListEntry> written = new ArrayList<>();
  private final Map<Long, int[]> newFamilies = new HashMap<>();
  private int count;
  private long rowIdsAssigned;

  ManifestWriter(IcebergFolder folder, CommitPlan plan, StagedFiles staged) {
    this.folder = folder;
    this.plan = plan;
    this.header = plan.header();
    this.staged = staged;
  }

  /** Takes the file's {@link FileMarks}. */
  void add(ContentFile file, String marks) {
    EntryBuffer run =
        runs.computeIfAbsent(
            new Group(file.deletes() != null, marks),
            group -> newBuffer(ManifestLayout.of(header, group.ofDeletes())));
    run.add(
        new ManifestEntry(
            ManifestEntry.ADDED,
            plan.attempt().snapshotId(),
            header.sequenceNumber(),
            ManifestEntry.NO_ROW_ID,
            file));
    long held = 0;
    for (EntryBuffer each : runs.values()) {
      held += each.heapBytes();
    }
    if (held >= folder.thresholds().sortRunBytes()) {
      runs.forEach(this::flush);
    }
  }

  /**
   * Lists an entry as deleted, in a manifest of only such. The next snapshot drops that, so nothing
   * of a removed file stays for as long as its neighbours do.
   */
  void delete(Manifest old, ManifestEntry entry) {
    EntryBuffer buffer =
        deleted.computeIfAbsent(old.layout().header(), key -> newBuffer(old.layout()));
    buffer.add(
        new ManifestEntry(
            ManifestEntry.DELETED,
            plan.attempt().snapshotId(),
            entry.sequenceNumber(),
            entry.firstRowId(),
            entry.file().withoutMetrics()));
    if (buffer.heapBytes() >= MAX_BYTES) {
      flushDeleted(buffer);
    }
  }

  private void flushDeleted(EntryBuffer buffer) {
    List<EntryBuffer.Encoded> entries = buffer.sorted();
    if (!entries.isEmpty()) {
      upload(
          Manifest.encode(
              nextFile("", Fingerprint.of(plan.attempt().name("m" + count)).low()),
              buffer.layout(),
              entries,
              header));
      buffer.clear();
    }
  }

  /**
   * Writes a manifest again with fewer entries. It stays in its family, so the index still covers
   * it.
   */
  void rewrite(Manifest old, List<ManifestEntry> entries) {
    if (entries.isEmpty()) {
      return;
    }
    EntryBuffer buffer = newBuffer(old.layout());
    entries.forEach(buffer::add);
    upload(
        Manifest.encode(
            nextFile(old.listEntry().marks(), old.listEntry().family()),
            old.layout(),
            buffer.sorted(),
            header));
  }

  /**
   * Writes what is left, and gives the new snapshot's manifests: these and the parent's untouched
   * ones.
   */
  SnapshotManifests finish(List<ManifestListEntry> untouched) {
    List<ManifestListEntry> remaining = new ArrayList<>(untouched);
    untouched.stream()
        .map(ManifestWriter::groupOf)
        .distinct()
        .forEach(group -> merge(remaining, group));
    runs.forEach(this::flush);
    runs.clear();
    deleted.values().forEach(this::flushDeleted);
    List<ManifestListEntry> all = new ArrayList<>();
    for (ManifestListEntry manifest : written) {
      boolean needsRowIds = plan.formatVersion() > 2 && !manifest.holdsDeletes();
      all.add(needsRowIds ? manifest.withFirstRowId(plan.firstRowId() + rowIdsAssigned) : manifest);
      rowIdsAssigned += needsRowIds ? manifest.added().rows() + manifest.existing().rows() : 0;
    }
    all.addAll(remaining);
    PathIndex index =
        plan.parent()
            .orElse(SnapshotManifests.NONE)
            .index()
            .next(
                all,
                newFamilies,
                folder.thresholds().recentPathHashes(),
                content -> {
                  String name = plan.attempt().name(PathIndex.SUFFIX);
                  staged.start(folder.metadata().resolve(name), content);
                  return name;
                });
    return new SnapshotManifests(plan.attempt().snapshotId(), List.copyOf(all), index);
  }

  long rowIdsAssigned() {
    return rowIdsAssigned;
  }

  private void merge(List<ManifestListEntry> remaining, Group group) {
    Map<Integer, List<ManifestListEntry>> tiers = new TreeMap<>();
    for (ManifestListEntry manifest : remaining) {
      if (manifest.liveFiles() < folder.thresholds().entriesPerManifest() / 2
          && manifest.length() < MAX_BYTES / 8
          && groupOf(manifest).equals(group)) {
        tiers
            .computeIfAbsent(
                (31 - Integer.numberOfLeadingZeros(manifest.liveFiles())) / 3,
                tier -> new ArrayList<>())
            .add(manifest);
      }
    }
    for (List<ManifestListEntry> tier : tiers.values()) {
      if (tier.size() >= MERGE_WIDTH) {
        List<ManifestListEntry> merged =
            tier.subList(0, Math.min(tier.size(), MERGE_WIDTH * MERGE_WIDTH));
        EntryBuffer entries = newBuffer(ManifestLayout.of(header, group.ofDeletes()));
        folder
            .ioExecutor()
            .map(merged, manifest -> Manifest.read(folder, manifest))
            .forEach(manifest -> manifest.entries().forEach(entries::add));
        Set<String> paths =
            merged.stream().map(ManifestListEntry::path).collect(Collectors.toSet());
        remaining.removeIf(manifest -> paths.contains(manifest.path()));
        flush(group, entries);
      }
    }
  }

  private static Group groupOf(ManifestListEntry manifest) {
    return new Group(manifest.holdsDeletes(), manifest.marks());
  }

  private EntryBuffer newBuffer(ManifestLayout layout) {
    return new EntryBuffer(layout, entry -> PathIndex.hashOf(folder, entry));
  }

  /** Empties a buffer into manifests of about equal size, each a new family. */
  private void flush(Group group, EntryBuffer buffer) {
    List<EntryBuffer.Encoded> entries = buffer.sorted();
    int parts =
        (int)
            Math.min(
                entries.size(),
                Math.max(
                        (entries.size() - 1) / folder.thresholds().entriesPerManifest(),
                        buffer.heapBytes() / MAX_BYTES)
                    + 1);

    List<Supplier<Manifest.Encoded>> encodings = new ArrayList<>();
    for (long part = 0; part < parts; part++) {
      List<EntryBuffer.Encoded> share =
          entries.subList(
              (int) (part * entries.size() / parts), (int) ((part + 1) * entries.size() / parts));
      long family = Fingerprint.of(plan.attempt().name("m" + count)).low();
      Location file = nextFile(group.marks(), family);
      newFamilies.put(family, PathIndex.hashesOf(share));
      encodings.add(() -> Manifest.encode(file, buffer.layout(), share, header));
    }
    folder.ioExecutor().map(encodings, Supplier::get).forEach(this::upload);
    buffer.clear();
  }

  private Location nextFile(String marks, long family) {
    return folder.metadata().resolve(plan.attempt().name("m" + count++ + marks, family, "avro"));
  }

  private void upload(Manifest.Encoded manifest) {
    written.add(manifest.listEntry());
    staged.start(Location.parse(manifest.listEntry().path()), manifest.content());
  }
}
