package dev.trifold.iceberg.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.RangeReader;
import dev.trifold.storage.Storage;
import java.util.concurrent.Callable;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** Lets Iceberg's library read through our storage. */
@SuppressWarnings(
    "serial") // FileIO is Serializable for engines; this one never leaves the process.
final class StorageFileIO implements FileIO {
  private final Storage storage;
  private final Location table;

  StorageFileIO(Storage storage, Location table) {
    this.storage = storage;
    this.table = table;
  }

  /** Runs a call of the library, and puts its error in our words. */
  static <T> T explained(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw TrifoldException.within(e)
          .orElseGet(
              () ->
                  new TrifoldException(
                      TrifoldException.Kind.FAILED,
                      ErrorCode.LOG_DAMAGED,
                      "Iceberg's library cannot read the table: " + Text.reasonOf(e) + ".",
                      "Restore its metadata from a backup, or roll it back.",
                      e));
    }
  }

  /** Iceberg's paths are literal, and never escaped. */
  Location locate(String path) {
    if (!Location.isAbsolute(path)) {
      throw TrifoldException.unsupported(
          ErrorCode.BAD_LOCATION,
          "The Iceberg table names " + path + ", which depends on its writer's working directory.",
          "Write the table again at an absolute location.");
    }
    return path.startsWith("/")
        ? new Location(table.scheme(), table.authority(), path)
        : Location.parse(path).spelledLike(table);
  }

  @Override
  public InputFile newInputFile(String path) {
    return new InMemoryInputFile(path, storage.read(locate(path)));
  }

  @Override
  public InputFile newInputFile(String path, long length) {
    return new RangedFile(storage, locate(path), path, length);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw new UnsupportedOperationException("a source is only read");
  }

  @Override
  public void deleteFile(String path) {
    throw new UnsupportedOperationException("a source is only read");
  }

  private record RangedFile(Storage storage, Location file, String location, long length)
      implements InputFile {
    @Override
    public long getLength() {
      return length;
    }

    @Override
    public boolean exists() {
      return storage.stat(file).isPresent();
    }

    @Override
    public SeekableInputStream newStream() {
      var ranges = new RangeReader(storage, file, length);
      return new SeekableInputStream() {
        @Override
        public long getPos() {
          return ranges.position();
        }

        @Override
        public void seek(long position) {
          ranges.seek(position);
        }

        @Override
        public int read() {
          return ranges.read();
        }

        @Override
        public int read(byte[] into, int offset, int wanted) {
          return ranges.read(into, offset, wanted);
        }
      };
    }
  }
}
