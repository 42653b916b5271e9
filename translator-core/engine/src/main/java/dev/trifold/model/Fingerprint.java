package dev.trifold.model;

import dev.trifold.storage.Location;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A 128-bit digest of a text, which stands in for it where a million paths would not fit the heap.
 * Not for secrets. Targets store parts of it, so the function must never change.
 */
public record Fingerprint(long high, long low) {
  public static Fingerprint of(String text) {
    long high = 0x243F6A8885A308D3L ^ text.length();
    long low = 0x13198A2E03707344L;
    char[] chars = text.toCharArray();
    for (int start = 0; start < chars.length; start += 4) {
      long word = 0;
      if (start + 4 <= chars.length) {
        word =
            (long) chars[start] << 48
                | (long) chars[start + 1] << 32
                | (long) chars[start + 2] << 16
                | chars[start + 3];
      } else {
        for (int i = start; i < chars.length; i++) {
          word = (word << 16) | chars[i];
        }
      }
      high = mix(high ^ word);
      low = mix(low + word + high);
    }
    return new Fingerprint(mix(high + low), low);
  }

  public static Fingerprint of(Location location) {
    return of(location.toString());
  }

  /**
   * Of values of the model, such as a partition's. Unlike a list's hash code, it has no easy twins.
   */
  public static Fingerprint ofValues(List<@Nullable Object> values) {
    var all = new StringBuilder();
    for (Object value : values) {
      String text =
          value instanceof ByteBuffer bytes
              ? Arrays.toString(ValueOrder.arrayOf(bytes))
              : String.valueOf(value);
      all.append(value == null ? -1 : text.length()).append(':').append(text);
    }
    return of(all.toString());
  }

  /** SplitMix64's finalizer: a bijection in which every input bit reaches every output bit. */
  public static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }
}
