package dev.trifold.cli;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for a plain Kafka cluster. SASL and TLS are set in the config file. */
final class KafkaOptions {
  @Option(
      names = "--kafka",
      paramLabel = "<host:port>",
      description = "Kafka's bootstrap servers, separated by commas.")
  private @Nullable String servers;

  @Option(
      names = "--topic",
      paramLabel = "<topic>",
      description = "The topic of the notifications. Default: trifold.")
  private @Nullable String topic;

  Map<String, List<String>> values() {
    Map<String, List<String>> values = new HashMap<>();
    Optional.ofNullable(servers).ifPresent(given -> values.put("--kafka", List.of(given)));
    Optional.ofNullable(topic).ifPresent(given -> values.put("--topic", List.of(given)));
    return values;
  }
}
