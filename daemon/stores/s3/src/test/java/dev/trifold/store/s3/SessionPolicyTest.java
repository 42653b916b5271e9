package dev.trifold.store.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.storage.Location;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionPolicyTest {
  private static final SessionPolicy AWS = new SessionPolicy("aws", true);
  private static final SessionPolicy OTHER_STORE = new SessionPolicy("aws", false);

  @Test
  void allowsOnlyReadsInsideEachFolder() {
    assertThat(new SessionPolicy("aws-cn", true).toRead(at("s3://lake/orders", "s3://out")))
        .isEqualToIgnoringWhitespace(
            """
            {"Version": "2012-10-17", "Statement": [
              {"Effect": "Allow", "Action": "s3:GetObject",
               "Resource": ["arn:aws-cn:s3:::lake/orders/*", "arn:aws-cn:s3:::out/*"]},
              {"Effect": "Allow", "Action": "kms:Decrypt", "Resource": "*",
               "Condition": {"StringLike": {"kms:ViaService": "s3.*"}}}]}""");
  }

  @Test
  void wildcardsVariablesAndQuotesStayText() {
    assertThat(AWS.toRead(at("s3://lake/a*b?/${aws:username}/${*}/\",\"日")))
        .contains(
            "[\"arn:aws:s3:::lake/a${*}b${?}/${$}{aws:username}/${$}{${*}}/\\\",\\\"\\u65E5/*\"]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3://lake/*", "s3://lake/order?", "s3://lake/${aws:username}"})
  void anotherStoreIsNotTrustedWithEscapes(String folder) {
    assertThatThrownBy(() -> OTHER_STORE.toRead(at("s3://lake/orders", folder)))
        .hasMessageContaining("No credentials can be limited to " + folder);
  }

  private static List<Location> at(String... folders) {
    return Stream.of(folders).map(Location::parse).toList();
  }
}
