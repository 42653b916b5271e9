package dev.trifold.store.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.store.Stores;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class S3SettingsTest {
  @Test
  void valuesAsPeopleTypeThemEqualCleanOnes() {
    assertThat(typed(" EU-West-1 ", "http://localhost:9000/ ", "SSE-KMS", ""))
        .isEqualTo(typed("eu-west-1", "http://localhost:9000", "aws:kms", " "));
    assertThat(typed("", "", "", "")).isEqualTo(S3Settings.DEFAULT);
  }

  @Test
  void aKmsKeyImpliesKmsEncryptionAndContradictsAes() {
    assertThat(typed("", "", "", "alias/lake").sse()).contains("aws:kms");
    assertThatThrownBy(() -> typed("", "", "aes256", "alias/lake"))
        .hasMessageContaining("no KMS key");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"hunter2:9000", "ftp://hunter2", "http://me:hunter2@host", "http://h?k=hunter2"})
  void aWrongEndpointIsRefusedAndNotRepeated(String endpoint) {
    assertThatThrownBy(() -> typed("", endpoint, "", ""))
        .hasMessageContaining("http://localhost:9000")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aLocationInAnotherStoreOrWithCredentialsIsRefused() {
    try (var stores = new Stores(List.of(new S3Provider(Environment.ofProcess())), Settings.NONE)) {
      assertThatThrownBy(() -> stores.stat(Location.parse("gs://lake/t")))
          .isInstanceOfSatisfying(
              TrifoldException.class, e -> assertThat(e.code()).isEqualTo("unsupported_store"));
      assertThatThrownBy(() -> stores.stat(Location.parse("s3a://key:hunter2@lake/t")))
          .hasMessageContaining("no credentials")
          .hasMessageNotContaining("hunter2");
    }
  }

  private static S3Settings typed(String region, String endpoint, String sse, String key) {
    return new S3Settings(
        Optional.of(region),
        Optional.of(endpoint),
        Optional.empty(),
        Optional.empty(),
        Optional.of(sse),
        Optional.of(key),
        false,
        false);
  }
}
