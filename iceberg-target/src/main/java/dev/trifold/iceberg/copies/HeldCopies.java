package dev.trifold.iceberg.copies;

import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.ContentFile;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.model.Fingerprint;
import dev.trifold.spi.CopyName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Copies that the base names, and that a commit may name too. Reading is safe for many threads. */
final class HeldCopies {
  /** A copy is taken back only if no sweep, whatever its clock, is about to find it too old. */
  private static final Duration MARGIN = Duration.ofHours(1);

  /** A copy with its listed size. */
  record Held(long generation, long bytes) {}

  private final IcebergFolder folder;
  private final Map<Fingerprint, Held> byContent = new HashMap<>();

  HeldCopies(IcebergFolder folder) {
    this.folder = folder;
  }

  void learn(ContentFile file) {
    folder
        .copyAt(file.path())
        .ifPresent(
            name ->
                byContent.putIfAbsent(
                    keyOf(name.source(), name.digest()),
                    new Held(name.generation(), file.bytes())));
  }

  /** Learns the copies of the newest snapshot, and of the earlier ones that will stay a while. */
  void learnHistory(MetadataJson metadata, Duration fileRetention, Instant now) {
    long replacedAfter = now.minus(fileRetention).plus(MARGIN).toEpochMilli();
    var walk = new SnapshotWalk(folder);
    List<SnapshotRecord> line = metadata.mainLine();
    long replaced = Long.MAX_VALUE;
    for (int i = line.size() - 1; i >= 0 && replaced > replacedAfter; i--) {
      if (line.get(i).attempt().isPresent()) {
        walk.visitIfWhole(line.get(i), this::learn);
        replaced = Math.min(line.get(i).timeMillis(), now.toEpochMilli());
      }
    }
  }

  Optional<Held> find(Fingerprint source, long digest) {
    return Optional.ofNullable(byContent.get(keyOf(source, digest)));
  }

  private static Fingerprint keyOf(Fingerprint source, long digest) {
    return new CopyName(source, digest, 0).fingerprint();
  }
}
