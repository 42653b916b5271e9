package dev.trifold.config;

import dev.trifold.settings.ConfigNode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.SaslConfigs;

/**
 * How to reach Kafka.
 *
 * @param topics never empty; the first one's partitions split the polling, and take our messages
 * @param properties for the client, with the servers and the group; they may hold passwords
 */
public record KafkaSettings(List<String> topics, Map<String, String> properties) {
  private static final String DEFAULT_NAME = "trifold";

  static KafkaSettings read(
      Optional<ConfigNode> servers, Optional<ConfigNode> topics, ConfigNode section) {
    section.allowing(List.of("bootstrap_servers", "topics", "group", "properties"));
    Map<String, String> properties = new HashMap<>();
    properties.put(ConsumerConfig.GROUP_ID_CONFIG, DEFAULT_NAME);
    section
        .get("properties")
        .fields()
        .forEach((name, value) -> properties.put(name, property(name, value)));
    section.find("group").ifPresent(g -> properties.put(ConsumerConfig.GROUP_ID_CONFIG, g.text()));
    ConfigNode addresses =
        servers
            .or(() -> section.find("bootstrap_servers"))
            .or(() -> section.get("properties").find(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG))
            .orElseGet(() -> section.require("bootstrap_servers"));
    properties.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, addresses(addresses));
    // Kafka's default is the brokers' validator, which needs a library that clients do not have.
    properties.putIfAbsent(
        SaslConfigs.SASL_OAUTHBEARER_JWT_VALIDATOR_CLASS,
        "org.apache.kafka.common.security.oauthbearer.ClientJwtValidator");
    List<String> names =
        topics.orElse(section.get("topics")).words().stream().map(KafkaSettings::topic).toList();
    return new KafkaSettings(
        names.isEmpty() ? List.of(DEFAULT_NAME) : names, Map.copyOf(properties));
  }

  public String group() {
    return properties.getOrDefault(ConsumerConfig.GROUP_ID_CONFIG, DEFAULT_NAME);
  }

  /** Leaves the properties out. */
  @Override
  public String toString() {
    return "topics " + String.join(", ", topics) + " as group " + group();
  }

  private static String addresses(ConfigNode list) {
    if (list.words().isEmpty()) {
      throw list.error("No Kafka server is named.", "Write host:port.");
    }
    StringJoiner addresses = new StringJoiner(",");
    for (ConfigNode address : list.words()) {
      if (!address.text().matches("\\S+:[0-9]{1,5}")) {
        throw address.invalid("Write host:port, such as localhost:9092.");
      }
      addresses.add(address.text());
    }
    return addresses.toString();
  }

  private static String topic(ConfigNode name) {
    if (!name.text().matches("[A-Za-z0-9._-]{1,249}")) {
      throw name.invalid("A topic's name has letters, digits, dots, underscores and hyphens.");
    }
    return name.text();
  }

  /** Any property passes, since plug-ins have their own. Those that Kafka knows are checked. */
  private static String property(String name, ConfigNode value) {
    ConfigDef.ConfigKey known = ConsumerConfig.configDef().configKeys().get(name);
    String text = value.verbatim();
    if (known != null) {
      try {
        Object parsed = ConfigDef.parseType(name, text, known.type);
        if (known.validator != null) {
          known.validator.ensureValid(name, parsed);
        }
      } catch (ConfigException e) {
        throw value.error(
            "Kafka does not accept this value of " + name + ".",
            "It expects a value of type "
                + known.type.name().toLowerCase(Locale.ROOT)
                + (known.validator == null ? "." : ": " + known.validator + "."));
      }
    }
    return text;
  }
}
