package dev.trifold.server.kafka;

import dev.trifold.config.KafkaSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;

/** What the consumer and the producer are both given. */
final class ClientProperties {
  private static final String OAUTH = "org.apache.kafka.sasl.oauthbearer.";

  private ClientProperties() {}

  static Map<String, Object> of(KafkaSettings settings) {
    allow(settings, OAUTH + "allowed.urls", SaslConfigs.SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL);
    allow(
        settings,
        OAUTH + "allowed.files",
        SaslConfigs.SASL_OAUTHBEARER_ASSERTION_FILE,
        SaslConfigs.SASL_OAUTHBEARER_ASSERTION_PRIVATE_KEY_FILE,
        SaslConfigs.SASL_OAUTHBEARER_ASSERTION_TEMPLATE_FILE);
    Map<String, Object> properties = new HashMap<>(settings.properties());
    properties.putIfAbsent(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, "false");
    return properties;
  }

  /**
   * Kafka opens only the places that a system property lists, because some servers take client
   * settings from strangers. Ours come from the operator alone, whose own list stands if there is
   * one.
   */
  private static void allow(KafkaSettings settings, String list, String... keys) {
    String named =
        Stream.of(keys)
            .map(settings.properties()::get)
            .filter(Objects::nonNull)
            .collect(Collectors.joining(","));
    if (!named.isEmpty()) {
      System.getProperties().putIfAbsent(list, named);
    }
  }
}
