package dev.trifold.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FingerprintSetTest {
  @Test
  void agreesWithAHashSetAsPartsOfAnySizeAreMovedIn() {
    var random = new Random(2);
    var all = new FingerprintSet();
    var part = new FingerprintSet();
    Set<Fingerprint> expected = new HashSet<>();
    for (int size : new int[] {0, 1, 300, 2, 40_000, 10, 60_000}) {
      Set<Fingerprint> expectedInPart = new HashSet<>();
      for (int i = 0; i < size; i++) {
        Fingerprint next = plain(random.nextInt(100_000));
        assertThat(part.add(next)).isEqualTo(expectedInPart.add(next));
      }
      part.moveTo(all);
      expected.addAll(expectedInPart);
      assertThat(part.size()).isZero();
      assertThat(all.size()).isEqualTo(expected.size());
    }
    for (int i = 0; i < 100_000; i++) {
      assertThat(all.contains(plain(i))).isEqualTo(expected.contains(plain(i)));
    }
  }

  @Test
  void losesNothingPastTheSizeAtWhichItStopsDoubling() {
    int size = 2_500_000;
    var set = new FingerprintSet();
    int found = 0;
    for (int i = 0; i < size; i++) {
      set.add(plain(2 * i));
    }
    for (int i = 0; i < 2 * size; i++) {
      found += set.contains(plain(i)) == (i % 2 == 0) ? 1 : 0;
    }
    assertThat(set.size()).isEqualTo(size);
    assertThat(found).isEqualTo(2 * size);
  }

  /** As unlike a hash as a fingerprint can be. */
  private static Fingerprint plain(int number) {
    return new Fingerprint(number % 7, number / 7);
  }
}
