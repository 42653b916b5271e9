package dev.trifold.cli;

import static java.util.Objects.requireNonNull;

import dev.trifold.config.ConfigReader;
import dev.trifold.config.Flags;
import dev.trifold.config.KafkaSettings;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Plugins;
import dev.trifold.server.kafka.Notifier;
import dev.trifold.storage.Location;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Sends a Kafka message for each table. */
@Command(
    name = "notify",
    description = "Tell the daemons, through Kafka, that a table has changed.")
final class NotifyCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Parameters(arity = "1..*", paramLabel = "<table>", description = "A table.")
  private List<String> typed = new ArrayList<>();

  @Option(
      names = "--config",
      paramLabel = "<file>",
      description = "Take Kafka's settings from here.")
  private @Nullable Path file;

  @Mixin private final KafkaOptions kafka = new KafkaOptions();

  private final Plugins plugins;

  NotifyCommand(Plugins plugins) {
    this.plugins = plugins;
  }

  @Override
  public Integer call() {
    KafkaSettings settings =
        ConfigReader.load(
                Optional.ofNullable(file), Flags.of(kafka.values()), System.getenv(), plugins)
            .kafka()
            .orElseThrow(
                () ->
                    TrifoldException.usage(
                        ErrorCode.BAD_OPTION,
                        "No Kafka server is named.",
                        "Add --kafka host:port, or --config with a file that has a kafka section."));
    List<Location> tables = typed.stream().map(plugins::locate).toList();
    Notifier.send(settings, tables);
    for (Location table : tables) {
      requireNonNull(spec)
          .commandLine()
          .getOut()
          .println(
              Text.oneLine(table.display() + ": notified on " + settings.topics().get(0) + "."));
    }
    return 0;
  }
}
