package dev.trifold.delta.kernel;

import dev.trifold.storage.Location;
import dev.trifold.storage.RangeReader;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Shows Kernel one table, read-only, under a fixed name that needs no URI escaping. */
public class KernelFileIO implements FileIO {
  public static final String ROOT = "trifold:/table";

  private final Location table;
  private final Storage storage;
  private final LogSlice slice;

  public KernelFileIO(Location table, Storage storage) {
    this(table, storage, LogSlice.WHOLE);
  }

  KernelFileIO(Location table, Storage storage, LogSlice slice) {
    this.slice = slice;
    this.table = table;
    this.storage = storage;
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) {
    Location first = locate(path);
    String folder = path.substring(0, path.lastIndexOf('/') + 1);
    return Utils.toCloseableIterator(
        storage.list(first.parent(), "").stream()
            .filter(file -> !file.isFolder() && file.name().compareTo(first.name()) >= 0)
            .map(
                file ->
                    FileStatus.of(
                        folder + file.name(), file.bytes(), file.modified().toEpochMilli()))
            .iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    StoredFile file = storage.stat(locate(path)).orElseThrow(() -> new FileNotFoundException(path));
    return FileStatus.of(path, file.bytes(), file.modified().toEpochMilli());
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  @Override
  public InputFile newInputFile(String path, long size) {
    return new InputFile() {
      @Override
      public long length() throws IOException {
        return getFileStatus(path).getSize();
      }

      @Override
      public String path() {
        return path;
      }

      @Override
      public SeekableInputStream newStream() throws IOException {
        long bytes = length();
        var ranges = new RangeReader(storage, locate(path), bytes);
        // Kernel reads JSON from start to end, and never seeks in it.
        return new Stream(
            ranges,
            slice.count() > 1 && path.endsWith(".json")
                ? slice.filter(table, ranges, bytes)
                : ranges);
      }
    };
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String path) {
    throw readOnly();
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw readOnly();
  }

  @Override
  public boolean delete(String path) {
    throw readOnly();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw readOnly();
  }

  Location locate(String path) {
    return path.startsWith(ROOT + "/")
        ? table.resolve(path.substring(ROOT.length() + 1))
        : Location.parse(path);
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("these files are only read");
  }

  private static final class Stream extends SeekableInputStream {
    private final RangeReader ranges;

    private final InputStream content;

    Stream(RangeReader ranges, InputStream content) {
      this.content = content;
      this.ranges = ranges;
    }

    @Override
    public long getPos() {
      return ranges.position();
    }

    @Override
    public void seek(long position) {
      ranges.seek(position);
    }

    @Override
    public void readFully(byte[] into, int offset, int length) throws IOException {
      if (content.readNBytes(into, offset, length) < length) {
        throw new EOFException();
      }
    }

    @Override
    public int read() throws IOException {
      return content.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return content.read(into, offset, length);
    }
  }
}
