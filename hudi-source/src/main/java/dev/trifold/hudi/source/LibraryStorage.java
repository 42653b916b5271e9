package dev.trifold.hudi.source;

import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.io.SeekableDataInputStream;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathFilter;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * Lets Hudi's readers read one table through our storage. They see it at {@link #TABLE}, so that
 * its real location never passes through a URI. Each folder is listed once.
 */
public final class LibraryStorage extends HoodieStorage {
  public static final String TABLE = "file:/table";

  private static final int BUFFER_BYTES = 1 << 16;

  /** TRUNCATE deletes the index definitions, and an update of the properties leaves a backup. */
  private static final Set<String> OPTIONAL_FILES =
      Set.of(
          HoodieTableMetaClient.INDEX_DEFINITION_FILE_NAME,
          HoodieTableConfig.HOODIE_PROPERTIES_FILE);

  private final Storage storage;
  private final Location table;
  private final Map<Location, List<StoredFile>> listings = new ConcurrentHashMap<>();

  public LibraryStorage(Storage storage, Location table) {
    super(new NoConfiguration());
    this.storage = storage;
    this.table = table;
  }

  /** Opens the table, or with a path below {@link #TABLE} its metadata table. */
  public HoodieTableMetaClient openTable(String path) {
    return HoodieTableMetaClient.builder().setStorage(this).setBasePath(path).build();
  }

  public Location locationOf(StoragePath path) {
    String below = path.toUri().getPath().substring("/table".length());

    return below.isEmpty() ? table : table.resolve(below.substring(1));
  }

  /**
   * Hudi does without some files if it is told that they are missing. It is never told so of a
   * commit, which it would skip, and so show the files that it hid.
   */
  @Override
  public InputStream open(StoragePath path) throws FileNotFoundException {
    if (!OPTIONAL_FILES.contains(path.getName())) {
      return storage.open(locationOf(path));
    }
    try {
      return new ByteArrayInputStream(storage.read(locationOf(path)));
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
      throw new FileNotFoundException(path.toString());
    }
  }

  @Override
  public SeekableDataInputStream openSeekable(StoragePath path, int bufferSize, boolean wrap) {
    return SeekableBytes.of(storage.read(locationOf(path)));
  }

  @Override
  public boolean exists(StoragePath path) {
    return find(path).isPresent();
  }

  @Override
  public StoragePathInfo getPathInfo(StoragePath path) throws IOException {
    return find(path).orElseThrow(() -> new FileNotFoundException(path.toString()));
  }

  @Override
  public List<StoragePathInfo> listDirectEntries(StoragePath folder) {
    return listDirectEntries(folder, path -> true);
  }

  @Override
  public List<StoragePathInfo> listDirectEntries(StoragePath folder, StoragePathFilter filter) {
    List<StoragePathInfo> entries = new ArrayList<>();
    for (StoredFile entry : list(locationOf(folder))) {
      var path = new StoragePath(folder, entry.name());
      if (filter.accept(path)) {
        entries.add(infoOf(path, entry));
      }
    }
    return entries;
  }

  List<StoredFile> list(Location folder) {
    return listings.computeIfAbsent(folder, unlisted -> storage.list(unlisted, ""));
  }

  private Optional<StoragePathInfo> find(StoragePath path) {
    Location location = locationOf(path);
    if (location.relativeTo(table.resolve(HoodieTableMetaClient.METAFOLDER_NAME)).isEmpty()) {
      return Optional.of(infoOf(path, StoredFile.folder(location)));
    }
    return list(location.parent()).stream()
        .filter(entry -> entry.location().equals(location))
        .findAny()
        .map(entry -> infoOf(path, entry));
  }

  private static StoragePathInfo infoOf(StoragePath path, StoredFile entry) {
    return new StoragePathInfo(
        path, entry.bytes(), entry.isFolder(), (short) 1, 0, entry.modified().toEpochMilli());
  }

  @Override
  public HoodieStorage newInstance(StoragePath path, StorageConfiguration<?> configuration) {
    return this;
  }

  @Override
  public HoodieStorage getRawStorage() {
    return this;
  }

  @Override
  public Object getFileSystem() {
    return this;
  }

  @Override
  public String getScheme() {
    return "file";
  }

  @Override
  public URI getUri() {
    return URI.create("file:/");
  }

  @Override
  public int getDefaultBlockSize(StoragePath path) {
    return BUFFER_BYTES;
  }

  @Override
  public int getDefaultBufferSize() {
    return BUFFER_BYTES;
  }

  @Override
  public short getDefaultReplication(StoragePath path) {
    return 1;
  }

  @Override
  public List<StoragePathInfo> listFiles(StoragePath path) {
    throw notForReaders();
  }

  @Override
  public List<StoragePathInfo> globEntries(StoragePath pattern, StoragePathFilter filter) {
    throw notForReaders();
  }

  @Override
  public OutputStream create(StoragePath path, boolean overwrite) {
    throw notForReaders();
  }

  @Override
  public OutputStream create(
      StoragePath path, boolean overwrite, Integer bufferSize, Short replication, Long threshold) {
    throw notForReaders();
  }

  @Override
  public OutputStream append(StoragePath path) {
    throw notForReaders();
  }

  @Override
  public boolean createDirectory(StoragePath path) {
    throw notForReaders();
  }

  @Override
  public void setModificationTime(StoragePath path, long millis) {
    throw notForReaders();
  }

  @Override
  public boolean rename(StoragePath from, StoragePath to) {
    throw notForReaders();
  }

  @Override
  public boolean deleteDirectory(StoragePath path) {
    throw notForReaders();
  }

  @Override
  public boolean deleteFile(StoragePath path) {
    throw notForReaders();
  }

  @Override
  public void close() {}

  private static UnsupportedOperationException notForReaders() {
    return new UnsupportedOperationException("not a call that reads a Hudi table's metadata");
  }

  /** Leaves every setting at Hudi's default. */
  private static final class NoConfiguration extends StorageConfiguration<String> {
    private static final long serialVersionUID = 1;

    @Override
    public StorageConfiguration<String> newInstance() {
      return this;
    }

    @Override
    public StorageConfiguration<String> getInline() {
      return this;
    }

    @Override
    public String unwrap() {
      return "";
    }

    @Override
    public String unwrapCopy() {
      return "";
    }

    @Override
    public void set(String key, String value) {
      throw notForReaders();
    }

    @Override
    public Option<String> getString(String key) {
      return Option.empty();
    }
  }
}
