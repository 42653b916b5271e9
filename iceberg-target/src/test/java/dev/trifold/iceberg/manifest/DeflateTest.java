package dev.trifold.iceberg.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeflateTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 100, Deflate.MIN_NATIVE_BYTES - 1, Deflate.MIN_NATIVE_BYTES, 3 << 20})
  void theJdkInflatesWhatEitherCompressorWrites(int size) {
    var random = new Random(size);
    for (int alphabet : List.of(1, 4, 256)) {
      // As in a manifest's buffer, there are bytes past the end.
      byte[] buffer = new byte[size + 9];
      for (int i = 0; i < buffer.length; i++) {
        buffer[i] = (byte) random.nextInt(alphabet);
      }
      var plain = new AvroOut(buffer, size);

      for (AvroOut block :
          List.of(Deflate.compress(plain), Deflate.withJdk(plain), Deflate.withLibdeflate(plain))) {
        byte[] inflated = new byte[size];
        assertThat(Deflate.inflate(block.toArray(), inflated)).isTrue();
        assertThat(Arrays.mismatch(inflated, buffer)).isEqualTo(size);
        assertThat(Deflate.inflate(block.toArray(), new byte[size + 1])).isFalse();
      }
    }
  }
}
