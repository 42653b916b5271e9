package dev.trifold.store.objects;

import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/**
 * The requests of one object store, each tried once. All throw only {@link
 * dev.trifold.error.TrifoldException}, of kind {@code TRANSIENT} if another try may help.
 */
public interface ObjectClient {
  /**
   * A part of one version of an object.
   *
   * @param objectBytes the size of the whole object
   */
  record Chunk(ByteBuffer bytes, String tag, long objectBytes) {}

  /** What must hold for a put to take effect. */
  sealed interface Precondition {
    default boolean holdsFor(Optional<StoredFile> stored) {
      return this instanceof Tagged tagged
          ? stored.filter(now -> now.tag().equals(tagged.tag())).isPresent()
          : this instanceof None || stored.isEmpty();
    }

    /** Nothing. */
    record None() implements Precondition {}

    /** The name is free. */
    record Absent() implements Precondition {}

    /** The object still has this tag. */
    record Tagged(String tag) implements Precondition {}
  }

  /** The name of an object within its bucket. */
  static String keyOf(Location file) {
    return file.path().isEmpty() ? "" : file.path().substring(1);
  }

  /** What the keys in a folder start with. */
  static String prefixOf(Location folder) {
    return folder.path().isEmpty() ? "" : keyOf(folder) + "/";
  }

  /**
   * Reads a range of at least one byte, as far as the object goes. Empty if the range starts beyond
   * its end. Throws {@code NOT_FOUND} if there is no such object.
   */
  Optional<Chunk> get(Location file, long offset, int length);

  /** Empty for a folder too. */
  Optional<StoredFile> stat(Location file);

  /** What is directly in a folder, in any order. It may include names before {@code from}. */
  List<StoredFile> list(Location folder, String from);

  /** False if the precondition did not hold. */
  boolean put(Location file, ObjectBody body, Precondition precondition);

  /**
   * Takes up to {@link #filesInADelete} files of one bucket. A missing object, or a folder that is
   * not empty, is no error.
   */
  void delete(List<Location> files);

  default int filesInADelete() {
    return 1;
  }

  /**
   * Puts content of any size, whatever is there. Unlike the other methods, it retries its own
   * requests, since it can read the content only once.
   */
  default void upload(
      Location file, Storage.Spliced content, SplicingStream.Ranges ranges, Retry retry) {
    try (ObjectBody body =
        ObjectBody.of(out -> content.writeTo(SplicingStream.reading(ranges, out)))) {
      retry.call(() -> put(file, body, new Precondition.None()));
    }
  }

  /** Frees its connections. */
  default void close() {}
}
