package dev.trifold.server.kafka;

import dev.trifold.config.KafkaSettings;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Words Kafka's errors without the passwords that they may quote. */
final class KafkaErrors {
  private static final Pattern SECRET = Pattern.compile("(?i).*(password|secret|jaas|\\.key$).*");

  private KafkaErrors() {}

  static TrifoldException of(Throwable thrown, KafkaSettings settings) {
    Throwable root = thrown;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String reason = root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage();
    // The JAAS parser's complaints quote pieces of what it parses.
    if (Stream.of(root.getStackTrace()).anyMatch(at -> at.getClassName().endsWith("JaasConfig"))) {
      reason = "sasl.jaas.config cannot be parsed";
    }
    for (Map.Entry<String, String> property : settings.properties().entrySet()) {
      if (SECRET.matcher(property.getKey()).matches() && !property.getValue().isEmpty()) {
        reason = reason.replace(property.getValue(), "[hidden]");
      }
    }
    return unavailable(reason);
  }

  static TrifoldException unavailable(String reason) {
    return new TrifoldException(
        TrifoldException.Kind.TRANSIENT,
        ErrorCode.KAFKA_UNAVAILABLE,
        "Kafka cannot be used: " + reason.replaceFirst("\\.$", "") + ".",
        "Check the brokers, the topic and the client properties.");
  }
}
