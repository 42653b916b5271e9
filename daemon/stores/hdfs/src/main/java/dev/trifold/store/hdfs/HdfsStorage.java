package dev.trifold.store.hdfs;

import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.store.StoreCall;
import dev.trifold.store.StoreCall.Action;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.InvalidPathException;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;

/** Files on any number of HDFS clusters. */
final class HdfsStorage implements Storage, AutoCloseable {
  private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

  private interface Call<T> {
    T on(HdfsFiles files) throws IOException;
  }

  private final HadoopConfig config;
  private final Map<String, HdfsFiles> byNameNode = new ConcurrentHashMap<>();

  HdfsStorage(HadoopConfig config) {
    this.config = config;
  }

  @Override
  public InputStream open(Location file) {
    return new FilterInputStream(call(Action.READ, file, files -> streamOf(files, file))) {
      @Override
      public int read() {
        return call(Action.READ, file, files -> in.read());
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        return call(Action.READ, file, files -> in.read(into, offset, length));
      }
    };
  }

  @Override
  public byte[] read(Location file) {
    return read(file, 0, Integer.MAX_VALUE);
  }

  @Override
  public byte[] read(Location file, long offset, int length) {
    return call(
        Action.READ,
        file,
        files -> {
          try (HdfsDataInputStream in = streamOf(files, file)) {
            byte[] bytes =
                new byte[(int) Math.max(0, Math.min(length, in.getVisibleLength() - offset))];
            if (bytes.length > 0) {
              in.readFully(offset, bytes);
            }
            return bytes;
          }
        });
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    return call(Action.READ, file, files -> files.describe(file))
        .filter(entry -> !entry.isFolder());
  }

  @Override
  public List<StoredFile> list(Location folder, String startAfter) {
    // The name node's order of names beyond ASCII is not Java's.
    return call(Action.LIST, folder, files -> files.list(folder, startAfter, name -> true)).stream()
        .filter(entry -> !entry.name().startsWith(HdfsDrafts.PREFIX))
        .sorted(Comparator.comparing(StoredFile::name))
        .toList();
  }

  @Override
  public void write(Location file, byte[] content) {
    stream(file, out -> out.write(content));
  }

  @Override
  public void stream(Location file, Content content) {
    call(
        Action.WRITE,
        file,
        files -> {
          new HdfsDrafts(files).write(file, content);
          return file;
        });
  }

  @Override
  public boolean createIfAbsent(Location file, byte[] content) {
    return createIfAbsent(file, out -> out.write(content));
  }

  @Override
  public boolean createIfAbsent(Location file, Content content) {
    return call(Action.WRITE, file, files -> new HdfsDrafts(files).createIfAbsent(file, content));
  }

  @Override
  public boolean replaceIfUnchanged(StoredFile seen, byte[] content) {
    return call(
        Action.WRITE,
        seen.location(),
        files -> new HdfsDrafts(files).replaceIfUnchanged(seen, content));
  }

  @Override
  public void deleteDrafts(Location folder, Duration olderThan) {
    call(
        Action.DELETE,
        folder,
        files -> {
          new HdfsDrafts(files).deleteAbandoned(folder, Instant.now().minus(olderThan));
          return true;
        });
  }

  /** Also clears the drafts that a crash left in the folders of these files. */
  @Override
  public void delete(Collection<Location> locations) {
    Set<Location> folders = new HashSet<>();
    for (Location location : locations) {
      if (call(Action.DELETE, location, files -> deleteFileOrFolder(files, location))) {
        folders.add(location.parent());
      }
    }
    Instant abandoned = Instant.now().minus(ABANDONED_AFTER);
    for (Location folder : folders) {
      call(
          Action.DELETE,
          folder,
          files -> {
            new HdfsDrafts(files).deleteAbandoned(folder, abandoned);
            return folder;
          });
    }
  }

  @Override
  public void close() throws IOException {
    for (HdfsFiles files : byNameNode.values()) {
      files.client().close();
    }
  }

  /** Returns whether it was a file. */
  private static boolean deleteFileOrFolder(HdfsFiles files, Location location) throws IOException {
    Optional<StoredFile> found = files.describe(location);
    if (found.isEmpty()) {
      return false;
    }
    if (found.get().isFolder()) {
      new HdfsDrafts(files).deleteAbandoned(location, Instant.MAX);
    }
    try {
      files.client().delete(HdfsFiles.pathOf(location), false);
    } catch (IOException e) {
      if (!HdfsErrors.has(e, PathIsNotEmptyDirectoryException.class)) {
        throw e;
      }
    }
    return !found.get().isFolder();
  }

  private static HdfsDataInputStream streamOf(HdfsFiles files, Location file) throws IOException {
    return (HdfsDataInputStream) files.client().open(HdfsFiles.pathOf(file));
  }

  private <T> T call(Action action, Location location, Call<T> call) {
    try {
      return call.on(
          byNameNode.computeIfAbsent(location.authority(), nameNode -> connect(action, location)));
    } catch (IOException e) {
      throw action == Action.READ && HdfsErrors.isMissing(e)
          ? TrifoldException.notFound(location)
          : HdfsErrors.explain(new StoreCall(action, location), e);
    } catch (InvalidPathException e) {
      throw HdfsErrors.explain(new StoreCall(action, location), e);
    }
  }

  private HdfsFiles connect(Action action, Location location) {
    try {
      return new HdfsFiles(config.connect(location.authority()));
    } catch (IOException | IllegalArgumentException | UnsupportedOperationException e) {
      throw HdfsErrors.explain(new StoreCall(action, location), e);
    }
  }
}
