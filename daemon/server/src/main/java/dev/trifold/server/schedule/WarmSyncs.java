package dev.trifold.server.schedule;

import dev.trifold.sync.TargetSync;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The caches of the targets that synced last. Any other target reads its metadata again when it
 * next syncs. Their sizes are unknown, so the collector may also take them before the heap is full.
 */
public final class WarmSyncs {
  private static final long HEAP_BYTES_FOR_EACH = 2L << 20;

  private final long limit;
  private final Map<Object, SoftReference<TargetSync>> oldestFirst = new LinkedHashMap<>();

  WarmSyncs(long limit) {
    this.limit = limit;
  }

  public static WarmSyncs forHeapOf(long bytes) {
    return new WarmSyncs(bytes / HEAP_BYTES_FOR_EACH);
  }

  /** Hands the owner its instance, and forgets it, so that one that fails is not kept. */
  synchronized Optional<TargetSync> take(Object owner) {
    return Optional.ofNullable(oldestFirst.remove(owner)).map(SoftReference::get);
  }

  synchronized void keep(Object owner, TargetSync sync) {
    oldestFirst.put(owner, new SoftReference<>(sync));
    while (oldestFirst.size() > limit) {
      oldestFirst.remove(oldestFirst.keySet().iterator().next());
    }
  }

  synchronized void drop(Object owner) {
    oldestFirst.remove(owner);
  }

  synchronized void clear() {
    oldestFirst.clear();
  }

  public synchronized int size() {
    return oldestFirst.size();
  }
}
