package dev.trifold.iceberg.manifest;

import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.model.Fingerprint;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Finds the manifests that may hold a data file, without reading them.
 *
 * <p>A manifest and its rewrites form a family, named in their file names. For each family the
 * index has a sorted 32-bit hash of every path; for a copy, of its source's. Recent families travel
 * in the manifest list's header, and the rest in one file, which is written again only when the
 * header has grown. The index is only an aid: a family that it lacks is read.
 */
public final class PathIndex {
  public static final String SUFFIX = "paths.bin";
  private static final int FORMAT = 1;

  private final String file;
  private final Map<Long, int[]> filed;
  private final Map<Long, int[]> recent;

  private PathIndex(String file, Map<Long, int[]> filed, Map<Long, int[]> recent) {
    this.file = file;
    this.filed = filed;
    this.recent = recent;
  }

  static PathIndex empty() {
    return new PathIndex("", Map.of(), new HashMap<>());
  }

  /** Loads the index that a manifest list's header describes. */
  static PathIndex load(IcebergFolder folder, String file, String recent) {
    Map<Long, int[]> filed = Map.of();
    try {
      filed =
          file.isEmpty() ? filed : decode(folder.storage().read(folder.metadata().resolve(file)));
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
    }
    return new PathIndex(file, filed, decode(Base64.getDecoder().decode(recent)));
  }

  public static int hashOf(Fingerprint source) {
    return (int) source.low();
  }

  public static int hashOf(IcebergFolder folder, ManifestEntry entry) {
    return hashOf(folder.sourceOf(entry.file().dataPath()));
  }

  /** What the index holds for a new family. */
  public static int[] hashesOf(List<EntryBuffer.Encoded> entries) {
    return sorted(entries, entry -> entry.pathHash);
  }

  /** The name of the index file, or empty if there is none. */
  public String file() {
    return file;
  }

  /** The recent families as text, since readers take every header value for UTF-8. */
  String recentAsText() {
    return Base64.getEncoder().encodeToString(encode(recent));
  }

  /** Fills a gap from a manifest that had to be read. */
  public void learn(IcebergFolder folder, Manifest manifest) {
    if (hashesOf(manifest.listEntry().family()) == null) {
      recent.put(
          manifest.listEntry().family(),
          sorted(manifest.entries(), entry -> hashOf(folder, entry)));
    }
  }

  /**
   * The index of the next snapshot.
   *
   * @param store writes a new index file, and returns its name
   */
  public PathIndex next(
      List<ManifestListEntry> manifests,
      Map<Long, int[]> newFamilies,
      int maxRecent,
      Function<byte[], String> store) {
    Map<Long, int[]> nextRecent = new HashMap<>(newFamilies);
    int stillFiled = 0;
    for (ManifestListEntry manifest : manifests) {
      int[] hashes = recent.get(manifest.family());
      if (hashes != null) {
        nextRecent.put(manifest.family(), hashes);
      }
      stillFiled += filed.containsKey(manifest.family()) ? 1 : 0;
    }
    if (nextRecent.values().stream().mapToInt(hashes -> hashes.length).sum() <= maxRecent) {
      return stillFiled == 0
          ? new PathIndex("", Map.of(), nextRecent)
          : new PathIndex(file, filed, nextRecent);
    }
    for (ManifestListEntry manifest : manifests) {
      nextRecent.computeIfAbsent(manifest.family(), filed::get);
    }
    return new PathIndex(store.apply(encode(nextRecent)), nextRecent, new HashMap<>());
  }

  int @Nullable [] hashesOf(long family) {
    int[] hashes = recent.get(family);
    return hashes != null ? hashes : filed.get(family);
  }

  private static <T> int[] sorted(List<T> entries, ToIntFunction<T> hash) {
    int[] hashes = new int[entries.size()];
    Arrays.setAll(hashes, i -> hash.applyAsInt(entries.get(i)));
    Arrays.sort(hashes);
    return hashes;
  }

  /** The format's version; for each family its id, count and hashes; and a CRC-32 of all that. */
  private static byte[] encode(Map<Long, int[]> families) {
    ByteBuffer out =
        ByteBuffer.allocate(
            2 * Integer.BYTES
                + families.values().stream()
                    .mapToInt(hashes -> Long.BYTES + Integer.BYTES * (hashes.length + 1))
                    .sum());
    out.putInt(FORMAT);
    families.forEach(
        (family, hashes) -> {
          out.putLong(family).putInt(hashes.length).asIntBuffer().put(hashes);
          out.position(out.position() + hashes.length * Integer.BYTES);
        });
    return out.putInt(checksum(out.array())).array();
  }

  /** A damaged index is an empty one. */
  private static Map<Long, int[]> decode(byte[] bytes) {
    Map<Long, int[]> families = new HashMap<>();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (bytes.length >= 2 * Integer.BYTES
        && in.getInt() == FORMAT
        && in.getInt(bytes.length - Integer.BYTES) == checksum(bytes)) {
      while (in.remaining() > Integer.BYTES) {
        long family = in.getLong();
        int[] hashes = new int[in.getInt()];
        in.asIntBuffer().get(hashes);
        in.position(in.position() + hashes.length * Integer.BYTES);
        families.put(family, hashes);
      }
    }
    return families;
  }

  private static int checksum(byte[] bytes) {
    var crc = new CRC32();
    crc.update(bytes, 0, bytes.length - Integer.BYTES);
    return (int) crc.getValue();
  }
}
