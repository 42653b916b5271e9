package dev.trifold.server.http;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds the memory of replies that their clients have not taken yet. The oldest make room, so that
 * clients that stall can neither fill the heap nor keep a new one from its answer.
 */
final class UnsentReplies {
  /** A smaller one fits in the socket's buffer. */
  private static final int MIN_COUNTED_BYTES = 16 << 10;

  private final long maxBytes;
  private final Map<Runnable, Integer> sizes = new LinkedHashMap<>();
  private long bytes;

  UnsentReplies(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Counts a reply, by the action that drops its client, until it is removed or dropped. */
  void add(Runnable drop, int size) {
    if (size >= MIN_COUNTED_BYTES) {
      makeRoom(drop, size).forEach(Runnable::run);
    }
  }

  synchronized void remove(Runnable drop) {
    Integer size = sizes.remove(drop);
    bytes -= size == null ? 0 : size;
  }

  private synchronized List<Runnable> makeRoom(Runnable drop, int size) {
    List<Runnable> dropped = new ArrayList<>();
    Iterator<Map.Entry<Runnable, Integer>> oldestFirst = sizes.entrySet().iterator();
    while (bytes + size > maxBytes && oldestFirst.hasNext()) {
      Map.Entry<Runnable, Integer> oldest = oldestFirst.next();
      dropped.add(oldest.getKey());
      bytes -= oldest.getValue();
      oldestFirst.remove();
    }
    sizes.put(drop, size);
    bytes += size;
    return dropped;
  }
}
