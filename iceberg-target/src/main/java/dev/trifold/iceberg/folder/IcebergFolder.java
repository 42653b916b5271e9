package dev.trifold.iceberg.folder;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.Fingerprint;
import dev.trifold.spi.CopyName;
import dev.trifold.spi.FolderClaim;
import dev.trifold.spi.Thresholds;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The target's folder, with a storage that can change nothing else.
 *
 * @param unsent files that are read from memory, since their upload may not have ended
 */
public record IcebergFolder(
    Location root,
    Optional<FolderClaim> claim,
    Storage storage,
    ParallelCalls ioExecutor,
    Thresholds thresholds,
    Map<Location, byte[]> unsent) {
  public static final String HINT = "version-hint.text";

  public IcebergFolder(
      Location root,
      Optional<FolderClaim> claim,
      Storage storage,
      ParallelCalls ioExecutor,
      Thresholds thresholds) {
    this(root, claim, storage, ioExecutor, thresholds, Map.of());
  }

  public IcebergFolder withUnsent(Map<Location, byte[]> files) {
    return new IcebergFolder(root, claim, storage, ioExecutor, thresholds, files);
  }

  public Location metadata() {
    return root.resolve("metadata");
  }

  /** Where the copies are. Other data files stay in the Delta table. */
  public Location data() {
    return root.resolve("data");
  }

  /** Empty unless a manifest's path is that of one of this table's copies. */
  public Optional<CopyName> copyAt(String path) {
    int slash = path.lastIndexOf('/');
    return path.startsWith("/data/", slash - "/data".length())
            && path.substring(0, slash).equals(data().toString())
        ? CopyName.parse(path.substring(slash + 1))
        : Optional.empty();
  }

  /** The fingerprint of the source file that a manifest's path is, or is a copy of. */
  public Fingerprint sourceOf(String path) {
    Optional<CopyName> copy = copyAt(path);
    return copy.isPresent() ? copy.get().source() : Fingerprint.of(path);
  }

  /** Where the delete files are. */
  public Location deletes() {
    return root.resolve("deletes");
  }

  public Location metadataFile(long version) {
    return metadata().resolve("v" + version + ".metadata.json");
  }

  public Location hint() {
    return metadata().resolve(HINT);
  }

  /**
   * Reads and parses a file that the metadata names. If it is gone or unreadable, the target is
   * damaged.
   */
  public <T> T parse(Location file, Function<byte[], T> parser) {
    try {
      byte[] content = unsent.get(file);
      return parser.apply(content != null ? content : storage.read(file));
    } catch (TrifoldException e) {
      throw e.kind() == TrifoldException.Kind.NOT_FOUND ? missing(file, e) : e;
    } catch (RuntimeException e) {
      throw TrifoldException.damagedTarget(
          "The Iceberg file " + file.display() + " is damaged.", e);
    }
  }

  public static TrifoldException missing(Location file, @Nullable Throwable cause) {
    return TrifoldException.damagedTarget(
        "The Iceberg file " + file.display() + " is missing.", cause);
  }
}
