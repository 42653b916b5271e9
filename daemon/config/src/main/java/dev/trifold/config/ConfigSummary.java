package dev.trifold.config;

import dev.trifold.job.SourceKeys;
import dev.trifold.job.SyncKeys;
import dev.trifold.job.output.OutputTemplate;
import dev.trifold.settings.Durations;
import dev.trifold.settings.Settings;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says in a few lines what a config means, without its secrets. */
public final class ConfigSummary {
  private ConfigSummary() {}

  public static List<String> of(Config config) {
    List<String> lines = new ArrayList<>();
    for (TableOrigin origin : config.origins()) {
      String kind = origin instanceof TableOrigin.Prefix ? "Prefix " : "";
      lines.add(
          kind
              + origin.label()
              + ": "
              + of(config.specWith(Location.parse("/"), origin.settings()), config));
    }
    for (Location table : config.tables().keySet()) {
      TableSpec spec = config.spec(table, Optional.empty());
      lines.add(
          "Table " + table.display() + " as " + spec.qualifiedName() + ": " + of(spec, config));
    }
    HttpSettings http = config.http();
    lines.add(
        "HTTP: "
            + http.bind().getHostAddress()
            + ", port "
            + http.port()
            + (http.bind().isLoopbackAddress() ? "" : ", needs a token")
            + (http.tls().isPresent() ? ", TLS" : "")
            + (http.readTokens().isEmpty() ? "" : ", read tokens: " + http.readTokens())
            + http.oidc().map(oidc -> ", JWTs of " + oidc.issuer()).orElse(""));
    lines.add("Kafka: " + config.kafka().map(KafkaSettings::toString).orElse("off"));
    config.sqs().ifPresent(queue -> lines.add("SQS: " + queue.queueUrl()));
    return lines;
  }

  private static String of(TableSpec spec, Config config) {
    List<SourceProvider> kinds = SourceKeys.searched(spec.settings(), config.plugins());
    String targets =
        spec.named().isEmpty()
            ? "the default targets"
            : spec.named().stream().map(TargetProvider::name).collect(Collectors.joining(" and "));
    String from =
        kinds.equals(SourceKeys.searched(Settings.NONE, config.plugins()))
            ? ""
            : kinds.stream()
                .map(SourceProvider::name)
                .collect(Collectors.joining(" and ", "from ", " "));
    String when =
        spec.schedule().isContinuous()
            ? "polled every " + Durations.format(spec.poll())
            : "at \"" + spec.schedule() + "\" in " + spec.timezone();
    String published =
        config.plugins().publishingTo(spec.settings()).stream()
            .map(database -> ", published in " + database.label())
            .collect(Collectors.joining());
    String output =
        OutputTemplate.in(spec.settings())
            .map(template -> " at " + template.pattern().display())
            .orElse("");
    String rewrite =
        SyncKeys.targetSettings(spec.settings())
            .rewrite()
            .map(files -> ", rewrite " + files.label())
            .orElse("");
    return from + "to " + targets + output + rewrite + ", " + when + published;
  }
}
