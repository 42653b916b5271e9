package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.trifold.cli.logging.Logging;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Plugins;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
public final class Main {
  private static final String VERBOSE = Output.VERBOSE;
  private static final List<String> COMMANDS =
      List.of(
          "check",
          "doctor",
          "sync",
          "prepare",
          "status",
          "verify",
          "history",
          "tag",
          "ddl",
          "purge",
          "reset",
          "uninstall",
          "serve",
          "notify",
          "check-config");

  private Main() {}

  public static void main(String[] args) {
    var out = new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    var err = new PrintStream(new FileOutputStream(FileDescriptor.err), false, UTF_8);
    if (List.of(args).contains(VERBOSE)) {
      Logging.configure(true, false, false);
    } else if (commandIn(args).filter("serve"::equals).isEmpty()) {
      silenceLibraries();
    }
    System.exit(run(args, System.in, out, err));
  }

  /** Runs a command, and returns its exit status. */
  public static int run(String[] args, InputStream in, PrintStream out, PrintStream err) {
    return run(args, in, out, err, BuiltInPlugins.ALL);
  }

  /** Runs a command in a process that has these stores, catalogs and targets. */
  public static int run(
      String[] args, InputStream in, PrintStream out, PrintStream err, Plugins plugins) {
    // Building a command's model is a good part of a short run, so only the one that is named is
    // built.
    CommandLine cli = commandLine(commandIn(args).map(List::of).orElse(COMMANDS), in, plugins);
    cli.setOut(new PrintWriter(out, true, UTF_8)).setErr(new PrintWriter(err, true, UTF_8));
    try {
      if (args.length == 0) {
        cli.usage(cli.getErr());
        return Exit.USAGE.status();
      }
      return cli.execute(args);
    } finally {
      cli.getOut().flush();
      cli.getErr().flush();
    }
  }

  /** Every command, for help and shell completion. */
  public static CommandLine commandLine() {
    return commandLine(COMMANDS, InputStream.nullInputStream(), BuiltInPlugins.ALL);
  }

  private static CommandLine commandLine(List<String> commands, InputStream in, Plugins plugins) {
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("picocli.disable.closures", "true");
    CommandSpec root =
        CommandSpec.create()
            .name("trifold")
            .versionProvider(() -> new String[] {"trifold " + version()});
    root.usageMessage()
        .description(
            "Makes a Delta Lake table readable as Apache Iceberg and Apache Hudi, over the same Parquet files.")
        .footer(
            "%nExit status: 0 all current, 1 failed, 2 wrong usage or config, 3 refused as unsupported.");
    root.addOption(
        OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Show the version.")
            .build());
    addCommonOptions(root);
    var cli = new CommandLine(root);
    for (String name : commands) {
      Object action = command(name, in, plugins);
      var command = new CommandLine(action);
      if (action instanceof TableCommand onTables) {
        onTables.addFlagsTo(command.getCommandSpec());
      }
      addCommonOptions(command.getCommandSpec());
      cli.addSubcommand(name, command);
    }
    return cli.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setParameterExceptionHandler((e, args) -> wrongUsage(e))
        .setExecutionExceptionHandler(Main::failed);
  }

  private static Object command(String name, InputStream in, Plugins plugins) {
    return switch (name) {
      case "check" -> new CheckCommand(plugins);
      case "doctor" -> new DoctorCommand(plugins);
      case "sync" -> new SyncCommand(plugins);
      case "prepare" -> new PrepareCommand(plugins);
      case "status" -> new StatusCommand(plugins);
      case "verify" -> new VerifyCommand(plugins);
      case "history" -> new HistoryCommand(plugins);
      case "tag" -> new TagCommand(plugins);
      case "ddl" -> new DdlCommand(plugins);
      case "purge" -> new PurgeCommand(plugins, in);
      case "reset" -> new ResetCommand(plugins, in);
      case "uninstall" -> new UninstallCommand(plugins, in);
      case "serve" -> new ServeCommand(plugins);
      case "notify" -> new NotifyCommand(plugins);
      case "check-config" -> new CheckConfigCommand(plugins);
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static void addCommonOptions(CommandSpec command) {
    if (command.findOption("--help") == null) {
      command.addOption(
          OptionSpec.builder("-h", "--help")
              .usageHelp(true)
              .description("Show this help.")
              .build());
    }
    if (command.findOption(VERBOSE) == null) {
      command.addOption(
          OptionSpec.builder(VERBOSE).description("Show stack traces and library logs.").build());
    }
  }

  private static Optional<String> commandIn(String[] args) {
    return args.length > 0 && COMMANDS.contains(args[0]) ? Optional.of(args[0]) : Optional.empty();
  }

  /** Without this, the first library to ask for a logger starts the logging back end. */
  static void silenceLibraries() {
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "ERROR");
  }

  private static int wrongUsage(ParameterException e) {
    CommandLine command = e.getCommandLine();
    String problem =
        TrifoldException.within(e)
            .map(TrifoldException::getMessage)
            .orElse(String.valueOf(e.getMessage()));
    command.getErr().println("trifold: " + Text.oneLine(problem));
    UnmatchedArgumentException.printSuggestions(e, command.getErr());
    command.getErr().println("See " + command.getCommandSpec().qualifiedName() + " --help.");
    return Exit.USAGE.status();
  }

  private static int failed(Exception thrown, CommandLine command, ParseResult parsed) {
    TrifoldException e = TrifoldException.of(thrown);
    command.getErr().println("trifold: " + e.getMessage());
    if (parsed.originalArgs().contains(VERBOSE)) {
      thrown.printStackTrace(command.getErr());
    }
    return Exit.of(e).status();
  }

  private static String version() throws IOException {
    try (InputStream in = requireNonNull(Main.class.getResourceAsStream("version.txt"))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    }
  }
}
