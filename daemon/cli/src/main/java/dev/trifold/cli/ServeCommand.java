package dev.trifold.cli;

import dev.trifold.cli.logging.Logging;
import dev.trifold.config.Config;
import dev.trifold.config.ConfigFile;
import dev.trifold.config.ConfigReader;
import dev.trifold.config.Flags;
import dev.trifold.config.TableKeys;
import dev.trifold.job.SyncKeys;
import dev.trifold.plugins.Plugins;
import dev.trifold.server.Daemon;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the daemon until it is signalled. Values are parsed as the config file's are. */
@Command(
    name = "serve",
    sortOptions = false,
    description = "Keep tables current, and serve a status page and an Iceberg REST catalog.")
@SuppressWarnings("UnusedVariable") // The options are read through the spec, by their names.
final class ServeCommand extends TableCommand {

  @Parameters(paramLabel = "<table or prefix>", description = "Added to those of the config file.")
  private List<String> paths = new ArrayList<>();

  @Option(names = "--config", paramLabel = "<file>", description = "A YAML config file.")
  private @Nullable Path file;

  @Option(
      names = "--include",
      paramLabel = "<glob>",
      description = "Take only matching tables of the prefixes named here.")
  private List<String> include = new ArrayList<>();

  @Option(names = "--exclude", paramLabel = "<glob>", description = "Leave matching tables out.")
  private List<String> exclude = new ArrayList<>();

  @Option(
      names = "--no-footers",
      description = "Open a new file's footer only where the log lacks its row count.")
  private boolean noFooters;

  @Option(
      names = "--tls-cert",
      paramLabel = "<file>",
      description = "A PEM certificate chain, to serve HTTPS.")
  private @Nullable String tlsCert;

  @Option(names = "--tls-key", paramLabel = "<file>", description = "Its PEM private key.")
  private @Nullable String tlsKey;

  @Option(
      names = "--bind",
      paramLabel = "<address>",
      description = "Default: 127.0.0.1. Any other needs a token.")
  private @Nullable String bind;

  @Option(
      names = "--port",
      paramLabel = "<port>",
      description = "Default: 8470. With 0, a free one.")
  private @Nullable String port;

  @Option(
      names = "--token-file",
      paramLabel = "<file>",
      description = "Holds the bearer token, instead of TRIFOLD_TOKEN.")
  private @Nullable String tokenFile;

  @Option(
      names = "--registry",
      paramLabel = "<location>",
      description =
          "Keeps changes made through the API; daemons that share it agree. Default: .trifold/registry.json.")
  private @Nullable String registry;

  @Option(names = "--log-format", paramLabel = "<text|json>", description = "Default: text.")
  private @Nullable String logFormat;

  @Option(
      names = "--sqs",
      paramLabel = "<queue>",
      description = "The URL or ARN of an SQS queue with the buckets' events.")
  private @Nullable String sqs;

  @Mixin private final KafkaOptions kafka = new KafkaOptions();

  ServeCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  List<Setting<?>> keys() {
    return TableKeys.shared(plugins);
  }

  @Override
  boolean usesCatalogs() {
    return true;
  }

  @Override
  boolean takesManyTables() {
    return true;
  }

  @Override
  public Integer call() {
    boolean verbose = new Output(spec()).isVerbose();
    Logging.configure(verbose, true, false);
    Flags typed = typedFlags();
    Supplier<Config> reader =
        () ->
            ConfigReader.load(Optional.ofNullable(file), typed, System.getenv(), plugins)
                .requireTables();
    Optional<ConfigFile> watched =
        Optional.ofNullable(file).map(path -> new ConfigFile(path, reader));
    Config config = watched.map(ConfigFile::read).orElseGet(reader);
    Optional<String> token = config.http().token(System.getenv());
    Logging.configure(verbose, true, config.jsonLogs());
    try (Daemon daemon =
        Daemon.start(config, watched, token, UnaryOperator.identity(), Clock.systemUTC())) {
      serveUntilSignalled(daemon, config.jsonLogs());
    }
    return 0;
  }

  private void serveUntilSignalled(Daemon daemon, boolean json) {
    var onSignal =
        new Thread(
            () -> {
              daemon.close();
              // Being asked to stop is no failure, though the JVM would report the signal as one.
              Runtime.getRuntime().halt(0);
            },
            "trifold-stop");
    Runtime.getRuntime().addShutdownHook(onSignal);
    HangUpSignal.handleWith(daemon::reload);
    String banner =
        "Status page: " + daemon.url() + "/  Iceberg catalog: " + daemon.url() + "/iceberg";
    if (json) {
      LoggerFactory.getLogger(ServeCommand.class).info("{}", banner);
    } else {
      spec().commandLine().getOut().println(banner);
      spec().commandLine().getOut().flush();
    }
    // A caller in the same JVM stops the daemon by interrupting its thread. Parking allocates
    // nothing, so a full heap cannot end the wait.
    while (!Thread.interrupted()) {
      LockSupport.park();
    }
    Runtime.getRuntime().removeShutdownHook(onSignal);
  }

  private Flags typedFlags() {
    Map<String, List<String>> values = new HashMap<>();
    for (OptionSpec option : spec().commandLine().getParseResult().matchedOptions()) {
      values.put(option.longestName(), option.originalStringValues());
    }
    Settings given = flags().settings();
    return new Flags(
        paths,
        values,
        noFooters ? given.with(SyncKeys.FOOTERS, false) : given,
        flags().databases());
  }
}
