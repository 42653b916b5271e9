package dev.trifold.storage;

import java.io.InputStream;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Passes every call through an interceptor, which may count, delay, refuse or fail it. */
public final class InterceptedStorage implements Storage {
  /** The kinds of storage call. */
  public enum Call {
    READ,
    STAT,
    LIST,
    WRITE,
    CREATE,
    REPLACE,
    DELETE;

    public boolean mutates() {
      return this != READ && this != STAT && this != LIST;
    }
  }

  /** Stands between a caller and the storage. */
  public interface Interceptor {
    /** Runs {@code proceed}, or throws. Only a delete has more than one location. */
    <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed);

    /** A write that lasts as long as its content takes to make. */
    default <T> T aroundSplice(Location file, Supplier<T> proceed) {
      return around(Call.WRITE, List.of(file), proceed);
    }
  }

  private final Storage storage;
  private final Interceptor interceptor;

  public InterceptedStorage(Storage storage, Interceptor interceptor) {
    this.storage = storage;
    this.interceptor = interceptor;
  }

  /**
   * A storage that reads anywhere, but writes and deletes only the given folder and what is in it.
   */
  public static Storage confined(Storage storage, Location folder) {
    return confined(storage, List.of(folder));
  }

  public static Storage confined(Storage storage, List<Location> folders) {
    return new InterceptedStorage(
        storage,
        new Interceptor() {
          @Override
          public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
            for (Location location : locations) {
              if (call.mutates()
                  && folders.stream()
                      .noneMatch(
                          folder ->
                              location.equals(folder) || location.relativeTo(folder).isPresent())) {
                throw new IllegalStateException(
                    "refused to change " + location + ", which is outside " + folders.get(0));
              }
            }
            return proceed.get();
          }
        });
  }

  @Override
  public InputStream open(Location file) {
    return interceptor.around(Call.READ, List.of(file), () -> storage.open(file));
  }

  @Override
  public byte[] read(Location file) {
    return interceptor.around(Call.READ, List.of(file), () -> storage.read(file));
  }

  @Override
  public byte[] read(Location file, long offset, int length) {
    return interceptor.around(Call.READ, List.of(file), () -> storage.read(file, offset, length));
  }

  @Override
  public TaggedBytes readTagged(Location file, int length) {
    return interceptor.around(Call.READ, List.of(file), () -> storage.readTagged(file, length));
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    return interceptor.around(Call.STAT, List.of(file), () -> storage.stat(file));
  }

  @Override
  public List<StoredFile> list(Location folder, String startAfter) {
    return interceptor.around(Call.LIST, List.of(folder), () -> storage.list(folder, startAfter));
  }

  @Override
  public void write(Location file, byte[] content) {
    interceptor.around(
        Call.WRITE,
        List.of(file),
        () -> {
          storage.write(file, content);
          return true;
        });
  }

  @Override
  public void stream(Location file, Content content) {
    interceptor.around(
        Call.WRITE,
        List.of(file),
        () -> {
          storage.stream(file, content);
          return true;
        });
  }

  @Override
  public void splice(Location file, Spliced content, SplicingStream.Ranges ranges) {
    interceptor.aroundSplice(
        file,
        () -> {
          storage.splice(file, content, ranges);
          return true;
        });
  }

  @Override
  public boolean createIfAbsent(Location file, Content content) {
    return interceptor.around(
        Call.CREATE, List.of(file), () -> storage.createIfAbsent(file, content));
  }

  @Override
  public boolean createIfAbsent(Location file, byte[] content) {
    return interceptor.around(
        Call.CREATE, List.of(file), () -> storage.createIfAbsent(file, content));
  }

  @Override
  public boolean replaceIfUnchanged(StoredFile seen, byte[] content) {
    return interceptor.around(
        Call.REPLACE, List.of(seen.location()), () -> storage.replaceIfUnchanged(seen, content));
  }

  @Override
  public void delete(Collection<Location> files) {
    if (!files.isEmpty()) {
      interceptor.around(
          Call.DELETE,
          files,
          () -> {
            storage.delete(files);
            return true;
          });
    }
  }

  /** Not intercepted, since only a store without requests has drafts. */
  @Override
  public void deleteDrafts(Location folder, Duration olderThan) {
    storage.deleteDrafts(folder, olderThan);
  }
}
