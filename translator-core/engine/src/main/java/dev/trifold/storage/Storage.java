package dev.trifold.storage;

import dev.trifold.error.TrifoldException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Files on disk or objects in a bucket. There is no rename. Implementations are safe for many
 * threads, and throw only {@link TrifoldException}: of kind {@code NOT_FOUND} for a read of a
 * missing file. A write that throws may have happened.
 *
 * <p>Every write is atomic and durable: a reader sees all of the content or none of it.
 */
public interface Storage {
  /** Writes a file's bytes, once. It need not close the stream. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;

    /** For a storage that holds its files in memory anyway. */
    default byte[] toArray() {
      var bytes = new ByteArrayOutputStream();
      try {
        writeTo(bytes);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return bytes.toByteArray();
    }
  }

  /** Like {@link Content}, for a file that is partly made of others. A store may ask twice. */
  interface Spliced {
    void writeTo(SplicingStream out) throws IOException;
  }

  /** Streams a file. The caller closes the stream. */
  InputStream open(Location file);

  /** Reads a whole file. */
  byte[] read(Location file);

  /** Reads a range, which is shorter than asked for where the file ends. */
  byte[] read(Location file, long offset, int length);

  /**
   * Reads up to so many bytes from the start, with the file's tag. Object stores need one request.
   */
  default TaggedBytes readTagged(Location file, int length) {
    String tag = stat(file).orElseThrow(() -> TrifoldException.notFound(file)).tag();
    byte[] bytes = read(file, 0, length);
    boolean unchanged = stat(file).filter(after -> after.tag().equals(tag)).isPresent();
    return new TaggedBytes(file, bytes, unchanged ? tag : "");
  }

  /** Describes a file. Empty if there is none, or a folder. */
  Optional<StoredFile> stat(Location file);

  /**
   * Lists the files and folders directly in a folder, sorted by name. A missing folder is empty.
   *
   * @param startAfter only names that sort after this one; empty for all
   */
  List<StoredFile> list(Location folder, String startAfter);

  /** Creates or replaces a file. */
  void write(Location file, byte[] content);

  /**
   * Like {@link #write}, for content that need not fit in memory. If the content throws, the file
   * stays as it was.
   */
  void stream(Location file, Content content);

  /**
   * Like {@link #stream}. A store that can do so copies its own files' ranges without reading them
   * out.
   *
   * @param ranges reads the files of any store
   */
  default void splice(Location file, Spliced content, SplicingStream.Ranges ranges) {
    stream(file, out -> content.writeTo(SplicingStream.reading(ranges, out)));
  }

  /**
   * Creates a file unless it exists. Of callers that race with different content, exactly one gets
   * true.
   */
  boolean createIfAbsent(Location file, byte[] content);

  /** The same, for content that need not fit in memory. */
  default boolean createIfAbsent(Location file, Content content) {
    return createIfAbsent(file, content.toArray());
  }

  /**
   * Replaces a file only if it still has the tag that was seen. False if not, or if another caller
   * is at it.
   */
  boolean replaceIfUnchanged(StoredFile seen, byte[] content);

  /**
   * Deletes files, in no particular order, and folders that are empty. Missing ones are no error.
   */
  void delete(Collection<Location> files);

  /**
   * Deletes the files directly in a folder that have such a name, and the folder if it is then
   * empty.
   */
  default void deleteNamed(Location folder, Predicate<String> isOurs) {
    delete(
        list(folder, "").stream()
            .filter(entry -> !entry.isFolder() && isOurs.test(entry.name()))
            .map(StoredFile::location)
            .toList());
    delete(List.of(folder));
  }

  /**
   * Deletes the half-written files that a crash left in a folder, which no listing shows. A write
   * that has paused for that long then fails.
   */
  default void deleteDrafts(Location folder, Duration olderThan) {}

  /** Deletes a folder and all that is in it. */
  default void deleteTree(Location folder) {
    List<Location> files = new ArrayList<>();
    for (StoredFile entry : list(folder, "")) {
      if (entry.isFolder()) {
        deleteTree(entry.location());
      } else {
        files.add(entry.location());
      }
    }
    delete(files);
    delete(List.of(folder));
  }
}
