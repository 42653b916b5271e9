package dev.trifold.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.settings.ConfigNode;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqsSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "' https://sqs.eu-west-1.amazonaws.com/123456789012/q/ ', eu-west-1,",
    "https://us-gov-west-1.queue.amazonaws.com/123456789012/q, us-gov-west-1,",
    "https://sqs-fips.us-east-2.amazonaws.com/123456789012/q, us-east-2, https://sqs-fips.us-east-2.amazonaws.com",
    "http://localhost:9324/queue/q,, http://localhost:9324"
  })
  void theUrlGivesTheRegionAndAnUnusualServer(String typed, String region, String endpoint) {
    SqsSettings queue = read(typed);

    assertThat(queue.name()).isEqualTo("q");
    assertThat(queue.region()).isEqualTo(Optional.ofNullable(region));
    assertThat(queue.endpoint()).isEqualTo(Optional.ofNullable(endpoint));
  }

  @Test
  void anArnMeansItsUrl() {
    assertThat(read("arn:aws:sqs:eu-west-1:123456789012:q.fifo"))
        .isEqualTo(read("https://sqs.eu-west-1.amazonaws.com/123456789012/q.fifo"));
    assertThat(read("arn:aws-cn:sqs:cn-north-1:123456789012:q").queueUrl())
        .isEqualTo("https://sqs.cn-north-1.amazonaws.com.cn/123456789012/q");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "poppy",
        "https://poppy.example",
        "https://me:poppy@sqs.example/1/q",
        "arn:aws:sns:eu-west-1:123456789012:poppy"
      })
  void anythingElseIsRefusedWithoutBeingQuoted(String typed) {
    assertThatThrownBy(() -> read(typed))
        .hasMessageContaining("its URL or its ARN")
        .hasMessageNotContaining("poppy");
  }

  private static SqsSettings read(String typed) {
    ConfigNode flag = ConfigNode.scalar("", "--sqs", typed);
    return SqsSettings.read(Optional.of(flag), ConfigNode.blank("", "sqs")).orElseThrow();
  }
}
