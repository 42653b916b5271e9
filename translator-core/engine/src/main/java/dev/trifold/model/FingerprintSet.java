package dev.trifold.model;

import org.jspecify.annotations.Nullable;

/**
 * A set of fingerprints, at 13 to 16 bytes each once it is large. It tells them apart by 88 bits,
 * so the chance that it confuses any two of ten million is below one in 10^12. It grows in small
 * pieces, and so never needs much more than it holds. Not safe for several writing threads.
 */
public final class FingerprintSet {
  private static final int SHARDS = 256;

  /** A hash table of the fingerprints that share 8 bits, with 64 more as key and 16 as tag. */
  private static final class Shard {
    /** Zero means free. */
    long[] keys = new long[4];

    short[] tags = new short[4];
    int size;

    boolean add(long key, short tag) {
      int slot = slotOf(key, tag);
      if (keys[slot] != 0) {
        return false;
      }
      keys[slot] = key;
      tags[slot] = tag;
      if (isTooSmallFor(++size)) {
        resize(nextLength());
      }
      return true;
    }

    int slotOf(long key, short tag) {
      long[] all = keys;
      int slot = (int) (((key & 0xFFFFFFFFL) * all.length) >>> 32);
      while (all[slot] != 0 && (all[slot] != key || tags[slot] != tag)) {
        slot = slot + 1 == all.length ? 0 : slot + 1;
      }
      return slot;
    }

    /** Returns how many were new. */
    int addAll(Shard other) {
      // Keys come in the order of their slots, so they would crowd a table that is too small.
      if (isTooSmallFor(size + other.size)) {
        resize(Math.max(nextLength(), (size + other.size) / 4 * 5 + 5));
      }
      int before = size;
      for (int i = 0; i < other.keys.length; i++) {
        if (other.keys[i] != 0) {
          add(other.keys[i], other.tags[i]);
        }
      }
      return size - before;
    }

    private boolean isTooSmallFor(int count) {
      return count * 5L > keys.length * 4L;
    }

    private int nextLength() {
      return keys.length + (keys.length < 8192 ? keys.length : keys.length / 4);
    }

    private void resize(int length) {
      long[] oldKeys = keys;
      short[] oldTags = tags;
      keys = new long[length];
      tags = new short[length];
      for (int i = 0; i < oldKeys.length; i++) {
        if (oldKeys[i] != 0) {
          int slot = slotOf(oldKeys[i], oldTags[i]);
          keys[slot] = oldKeys[i];
          tags[slot] = oldTags[i];
        }
      }
    }
  }

  private final @Nullable Shard[] shards = new Shard[SHARDS];
  private int size;

  /** Returns whether the fingerprint is new. */
  public boolean add(Fingerprint fingerprint) {
    long key = keyOf(fingerprint);
    int rest = restOf(fingerprint, key);
    Shard shard = shards[rest >>> 24];
    if (shard == null) {
      shard = new Shard();
      shards[rest >>> 24] = shard;
    }
    boolean isNew = shard.add(key, (short) rest);
    size += isNew ? 1 : 0;
    return isNew;
  }

  public boolean contains(Fingerprint fingerprint) {
    if (size == 0) {
      return false;
    }
    long key = keyOf(fingerprint);
    int rest = restOf(fingerprint, key);
    Shard shard = shards[rest >>> 24];
    return shard != null && shard.keys[shard.slotOf(key, (short) rest)] != 0;
  }

  public int size() {
    return size;
  }

  /**
   * Empties this set into another, piece by piece, so that the two need no more room than before.
   */
  public void moveTo(FingerprintSet other) {
    for (int i = 0; i < SHARDS && size > 0; i++) {
      Shard from = shards[i];
      Shard to = other.shards[i];
      if (from != null) {
        other.size += to == null ? from.size : to.addAll(from);
        other.shards[i] = to == null ? from : to;
        shards[i] = null;
        size -= from.size;
      }
    }
  }

  /** Both halves are mixed in, since a caller may have made one of them from plain numbers. */
  private static long keyOf(Fingerprint fingerprint) {
    long key = Fingerprint.mix(fingerprint.low() + Fingerprint.mix(fingerprint.high()));
    return key == 0 ? 1 : key;
  }

  private static int restOf(Fingerprint fingerprint, long key) {
    return (int) Fingerprint.mix(fingerprint.high() + key);
  }
}
