package dev.trifold.storage;

import java.io.InputStream;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads a real storage and keeps every change to itself, so that a dry run is the real sync with no
 * effect.
 */
public final class DryRunStorage implements Storage {
  private static final long MAX_HEAP_BYTES = 32L << 20;

  private final Storage real;
  private final MemoryStorage written;
  private final Set<Location> touched = ConcurrentHashMap.newKeySet();

  public DryRunStorage(Storage real, Clock clock) {
    this.real = real;
    this.written = new MemoryStorage(clock, MAX_HEAP_BYTES);
  }

  @Override
  public InputStream open(Location file) {
    return holderOf(file).open(file);
  }

  @Override
  public byte[] read(Location file) {
    return holderOf(file).read(file);
  }

  @Override
  public byte[] read(Location file, long offset, int length) {
    return holderOf(file).read(file, offset, length);
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    return holderOf(file).stat(file);
  }

  @Override
  public List<StoredFile> list(Location folder, String startAfter) {
    SortedMap<String, StoredFile> merged = new TreeMap<>();
    for (StoredFile entry : real.list(folder, startAfter)) {
      if (!touched.contains(entry.location())) {
        merged.put(entry.name(), entry);
      }
    }
    written.list(folder, startAfter).forEach(entry -> merged.put(entry.name(), entry));
    return List.copyOf(merged.values());
  }

  @Override
  public synchronized void write(Location file, byte[] content) {
    written.write(file, content);
    touched.add(file);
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
    touched.addAll(files);
    written.delete(files);
  }

  private Storage holderOf(Location file) {
    return touched.contains(file) ? written : real;
  }
}
