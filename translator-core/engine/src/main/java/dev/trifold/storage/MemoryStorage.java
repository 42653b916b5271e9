package dev.trifold.storage;

import dev.trifold.error.TrifoldException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Clock;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Files in memory, with an object store's habits: a folder exists while it holds a file. */
public final class MemoryStorage implements Storage {
  private record Entry(StoredFile file, Supplier<byte[]> content) {}

  private final Clock clock;
  private final long maxHeapBytes;
  private final SpillFile spill = new SpillFile();
  private long liveBytes;
  private final NavigableMap<String, Entry> entries = new TreeMap<>();
  private long writes;

  public MemoryStorage(Clock clock) {
    this(clock, Long.MAX_VALUE);
  }

  /** While the files add up to more than a size, new ones go to a temporary file with no name. */
  public MemoryStorage(Clock clock, long maxHeapBytes) {
    this.clock = clock;
    this.maxHeapBytes = maxHeapBytes;
  }

  @Override
  public InputStream open(Location file) {
    return new ByteArrayInputStream(content(file));
  }

  @Override
  public byte[] read(Location file) {
    return content(file).clone();
  }

  @Override
  public byte[] read(Location file, long offset, int length) {
    byte[] content = content(file);
    return Arrays.copyOfRange(
        content,
        (int) Math.min(offset, content.length),
        (int) Math.min(offset + length, content.length));
  }

  @Override
  public synchronized Optional<StoredFile> stat(Location file) {
    return Optional.ofNullable(entries.get(file.toString())).map(entry -> entry.file);
  }

  @Override
  public synchronized List<StoredFile> list(Location folder, String startAfter) {
    String prefix = folder + "/";
    SortedMap<String, StoredFile> children = new TreeMap<>();
    for (var entry : entries.tailMap(prefix + startAfter, false).entrySet()) {
      if (!entry.getKey().startsWith(prefix)) {
        break;
      }
      int slash = entry.getKey().indexOf('/', prefix.length());
      String name =
          entry.getKey().substring(prefix.length(), slash < 0 ? entry.getKey().length() : slash);
      if (name.compareTo(startAfter) > 0) {
        children.put(
            name, slash < 0 ? entry.getValue().file : StoredFile.folder(folder.resolve(name)));
      }
    }
    return List.copyOf(children.values());
  }

  @Override
  public synchronized void write(Location file, byte[] content) {
    var described = new StoredFile(file, content.length, clock.instant(), "m" + ++writes, false);
    forget(file);
    liveBytes += content.length;
    byte[] kept = content.clone();
    entries.put(
        file.toString(),
        new Entry(described, liveBytes > maxHeapBytes ? spill.append(kept) : () -> kept));
  }

  @Override
  public void stream(Location file, Content content) {
    write(file, content.toArray());
  }

  @Override
  public synchronized boolean createIfAbsent(Location file, byte[] content) {
    boolean absent = stat(file).isEmpty();
    if (absent) {
      write(file, content);
    }
    return absent;
  }

  @Override
  public synchronized boolean replaceIfUnchanged(StoredFile seen, byte[] content) {
    boolean unchanged =
        stat(seen.location()).filter(now -> now.tag().equals(seen.tag())).isPresent();
    if (unchanged) {
      write(seen.location(), content);
    }
    return unchanged;
  }

  @Override
  public synchronized void delete(Collection<Location> files) {
    files.forEach(this::forget);
  }

  private void forget(Location file) {
    Entry entry = entries.remove(file.toString());
    liveBytes -= entry == null ? 0 : entry.file().bytes();
  }

  private synchronized byte[] content(Location file) {
    Entry entry = entries.get(file.toString());
    if (entry == null) {
      throw TrifoldException.notFound(file);
    }
    return entry.content().get();
  }
}
