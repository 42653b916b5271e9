package dev.trifold.iceberg.commit;

import static java.util.Objects.requireNonNull;

import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.SnapshotManifests;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.storage.Location;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The snapshots of a backlog that one metadata file will add together. Their files upload side by
 * side, and the next snapshot reads them from memory. Their manifest lists wait for the end, since
 * a snapshot that expires before then needs none.
 */
public final class HeldSnapshots {
  private static final int MAX_SNAPSHOTS_IN_A_COMMIT = 1000;
  private static final long MAX_BYTES = 16 << 20;

  private final IcebergFolder folder;
  private final Map<Location, byte[]> content = new ConcurrentHashMap<>();
  private final Deque<StagedFiles> uploading = new ArrayDeque<>();
  private final Map<Long, ListFile> waitingLists = new LinkedHashMap<>();
  private final StagedFiles sentLists;
  private int count;
  private long bytes;
  private Optional<Newest> newest = Optional.empty();

  /** The metadata with all of them, and the last one's manifests. */
  public record Newest(MetadataJson metadata, SnapshotManifests manifests) {}

  /** A snapshot's encoded manifest list. */
  static final class ListFile {
    final Location location;
    final byte[] content;

    ListFile(Location location, byte[] content) {
      this.location = location;
      this.content = content;
    }
  }

  public HeldSnapshots(IcebergFolder folder) {
    this.folder = folder.withUnsent(content);
    this.sentLists = new StagedFiles(folder);
  }

  /** The folder as the next snapshot must read it. */
  public IcebergFolder folder() {
    return folder;
  }

  public Optional<Newest> newest() {
    return newest;
  }

  /** Takes over a snapshot's uploads. False if too much would be held. */
  boolean adopt(StagedFiles files) {
    Optional<Map<Location, byte[]>> written = files.startedContent();
    if (written.isEmpty() || bytes > MAX_BYTES || count + 1 == MAX_SNAPSHOTS_IN_A_COMMIT) {
      return false;
    }
    if (uploading.size() >= folder.ioExecutor().width()) {
      awaitOldest();
    }
    uploading.add(files);
    count++;
    content.putAll(written.get());
    bytes += written.get().values().stream().mapToLong(file -> file.length).sum();
    return true;
  }

  /** Takes over the list of a snapshot that was adopted. */
  void keepList(long snapshotId, ListFile list) {
    waitingLists.put(snapshotId, list);
    content.put(list.location, list.content);
    bytes += list.content.length;
  }

  public void advanceTo(Newest next) {
    newest = Optional.of(next);
    Set<Long> expired = new HashSet<>(waitingLists.keySet());
    next.metadata().snapshots().forEach(kept -> expired.remove(kept.id()));
    for (long snapshotId : expired) {
      ListFile list = requireNonNull(waitingLists.remove(snapshotId));
      content.remove(list.location);
      bytes -= list.content.length;
    }
  }

  /** Starts to write the lists of the snapshots that are still kept. */
  void sendLists() {
    waitingLists.values().forEach(list -> sentLists.start(list.location, list.content));
    waitingLists.clear();
  }

  /** Throws unless every file is written. */
  public void await() {
    sendLists();
    sentLists.await();
    while (!uploading.isEmpty()) {
      awaitOldest();
    }
  }

  /** A failed upload stays first in line, so that no commit can name its file. */
  private void awaitOldest() {
    uploading.element().await();
    uploading.remove();
  }
}
