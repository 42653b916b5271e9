package dev.trifold.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FingerprintTest {
  @Test
  void tellsApartTextsThatDifferLittle() {
    var set = new FingerprintSet();
    for (int i = 0; i < 200_000; i++) {
      assertThat(set.add(Fingerprint.of("s3://lake/t/part-" + i + ".parquet"))).isTrue();
    }
    assertThat(set.add(Fingerprint.of("s3://lake/t/part-77.parquet"))).isFalse();
    assertThat(set.contains(Fingerprint.of("s3://lake/t/part-199999.parquet"))).isTrue();
    assertThat(set.contains(Fingerprint.of("s3://lake/t/part-200000.parquet"))).isFalse();
    assertThat(Fingerprint.of("a")).isNotEqualTo(Fingerprint.of("\0a"));
  }

  @Test
  void staysTheFunctionThatStoredIndexesWereMadeWith() {
    assertThat(Fingerprint.of("s3://lake/é/part-0.parquet"))
        .isEqualTo(new Fingerprint(0xD38F64EFE944E7ECL, 0xE9F436A5AC3C5284L));
  }
}
