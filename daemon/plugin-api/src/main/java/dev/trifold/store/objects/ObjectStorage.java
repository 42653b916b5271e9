package dev.trifold.store.objects;

import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.SplicingStream;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.storage.TaggedBytes;
import dev.trifold.store.StoreCall;
import dev.trifold.store.objects.ObjectClient.Precondition;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Objects in buckets, through one store's client. */
public final class ObjectStorage implements Storage, AutoCloseable {
  private static final int DELETES_AT_ONCE = 8;

  private final ObjectClient client;
  private final Retry retry = new Retry();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            var thread = new Thread(task, "trifold-delete");
            thread.setDaemon(true);
            return thread;
          });

  public ObjectStorage(ObjectClient client) {
    this.client = client;
  }

  @Override
  public InputStream open(Location file) {
    return new ChunkedStream(client, retry, named(file));
  }

  @Override
  public byte[] read(Location file) {
    return new ChunkedStream(client, retry, named(file)).readAllBytes();
  }

  @Override
  public byte[] read(Location file, long offset, int length) {
    return range(file, offset, length).bytes();
  }

  @Override
  public TaggedBytes readTagged(Location file, int length) {
    return range(file, 0, length);
  }

  private TaggedBytes range(Location file, long offset, int length) {
    // HTTP has no empty range.
    ObjectClient.Chunk range =
        retry
            .call(() -> client.get(named(file), offset, Math.max(1, length)))
            .orElseGet(() -> new ObjectClient.Chunk(ByteBuffer.allocate(0), "", 0));
    byte[] bytes = new byte[Math.min(length, range.bytes().remaining())];
    range.bytes().get(bytes);
    return new TaggedBytes(file, bytes, range.tag());
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    return file.path().isEmpty() ? Optional.empty() : retry.call(() -> client.stat(file));
  }

  @Override
  public List<StoredFile> list(Location folder, String startAfter) {
    // A store sorts a folder as if its name ended in a slash, so the order is made here.
    NavigableMap<String, StoredFile> entries = new TreeMap<>();
    for (StoredFile entry : retry.call(() -> client.list(folder, startAfter))) {
      entries.merge(entry.name(), entry, (one, other) -> one.isFolder() ? one : other);
    }
    // This also drops the folder's own marker object, whose name is empty.
    return List.copyOf(entries.tailMap(startAfter, false).values());
  }

  @Override
  public void write(Location file, byte[] content) {
    ObjectBody body = ObjectBody.of(content);
    retry.call(() -> client.put(file, body, new Precondition.None()));
  }

  @Override
  public void stream(Location file, Content content) {
    splice(file, content::writeTo, this::read);
  }

  @Override
  public void splice(Location file, Spliced content, SplicingStream.Ranges ranges) {
    client.upload(file, content, ranges, retry);
  }

  @Override
  public boolean createIfAbsent(Location file, Content content) {
    try (ObjectBody body = ObjectBody.of(content)) {
      return retry.call(new ConditionalPut(file, body, new Precondition.Absent()));
    }
  }

  @Override
  public boolean createIfAbsent(Location file, byte[] content) {
    return retry.call(new ConditionalPut(file, ObjectBody.of(content), new Precondition.Absent()));
  }

  @Override
  public boolean replaceIfUnchanged(StoredFile seen, byte[] content) {
    return retry.call(
        new ConditionalPut(
            seen.location(), ObjectBody.of(content), new Precondition.Tagged(seen.tag())));
  }

  @Override
  public void delete(Collection<Location> files) {
    List<List<Location>> requests = new ArrayList<>();
    for (List<Location> all :
        files.stream()
            .filter(file -> !file.path().isEmpty())
            .collect(Collectors.groupingBy(Location::authority))
            .values()) {
      for (int from = 0; from < all.size(); from += client.filesInADelete()) {
        requests.add(all.subList(from, Math.min(all.size(), from + client.filesInADelete())));
      }
    }
    new ParallelCalls(threads, DELETES_AT_ONCE)
        .map(
            requests,
            some ->
                retry.call(
                    () -> {
                      client.delete(some);
                      return some;
                    }));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    client.close();
  }

  /** With an empty name, a request would go to the bucket itself. */
  private static Location named(Location file) {
    if (file.path().isEmpty()) {
      throw TrifoldException.notFound(file);
    }
    return file;
  }

  /** One try at a put under a condition. It finds out what became of a try whose reply was lost. */
  private final class ConditionalPut implements Supplier<Boolean> {
    private final Location file;
    private final ObjectBody content;
    private final Precondition precondition;
    private boolean mayHaveLanded;

    ConditionalPut(Location file, ObjectBody content, Precondition precondition) {
      this.file = file;
      this.content = content;
      this.precondition = precondition;
    }

    @Override
    public Boolean get() {
      try {
        if (client.put(file, content, precondition)) {
          return true;
        }
      } catch (TrifoldException e) {
        if (e.kind() != Kind.TRANSIENT) {
          throw e;
        }
        mayHaveLanded = true;
        // A racer that was throttled learns here that it lost, and need not wait its turn.
        Optional<StoredFile> stored = client.stat(file);
        if (precondition.holdsFor(stored)) {
          throw e;
        }
        return isOurs(stored);
      }
      return mayHaveLanded && isOurs(client.stat(file));
    }

    private boolean isOurs(Optional<StoredFile> stored) {
      try {
        return stored.filter(now -> now.bytes() == content.length()).isPresent()
            && content.isContentOf(open(file));
      } catch (TrifoldException e) {
        throw e.kind() == Kind.NOT_FOUND
            ? new StoreCall(StoreCall.Action.WRITE, file)
                .unavailable("it was deleted during the write")
            : e;
      }
    }
  }
}
