package dev.trifold.cli;

import static java.util.Objects.requireNonNull;

import dev.trifold.config.Config;
import dev.trifold.config.ConfigReader;
import dev.trifold.config.ConfigSummary;
import dev.trifold.config.Flags;
import dev.trifold.error.Text;
import dev.trifold.plugins.Plugins;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Reads a config file as {@code serve} would, and says what it means. Calls no server. */
@Command(name = "check-config", description = "Check a config file, and show what it would do.")
final class CheckConfigCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Parameters(arity = "0..1", paramLabel = "<file>", description = "Default: trifold.yaml.")
  private Path file = Path.of("trifold.yaml");

  @Option(names = "--config", paramLabel = "<file>", description = "The file, as serve takes it.")
  private @Nullable Path named;

  private final Plugins plugins;

  CheckConfigCommand(Plugins plugins) {
    this.plugins = plugins;
  }

  @Override
  public Integer call() {
    Path path = named == null ? file : named;
    Config config =
        ConfigReader.load(Optional.of(path), Flags.NONE, System.getenv(), plugins).requireTables();
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    out.println(Text.oneLine(path + " is valid."));
    ConfigSummary.of(config).forEach(line -> out.println("  " + Text.oneLine(line)));
    return 0;
  }
}
