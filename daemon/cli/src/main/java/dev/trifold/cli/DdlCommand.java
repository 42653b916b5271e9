package dev.trifold.cli;

import dev.trifold.catalog.TableNames;
import dev.trifold.cli.ddl.Engine;
import dev.trifold.cli.ddl.TableToRegister;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.TableJob;
import dev.trifold.plugins.Plugins;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.TargetProvider;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code trifold ddl}. */
@Command(
    name = "ddl",
    sortOptions = false,
    description = "Print the statements that register a synced table with an engine by hand.")
final class DdlCommand extends TableCommand {

  @Parameters(paramLabel = "<table>", description = "A table: a folder, or a store's location.")
  private String typedTable = "";

  @Option(
      names = "--engine",
      required = true,
      paramLabel = "<engine>",
      description = "athena, trino or spark.")
  private String typedEngine = "";

  @Option(
      names = "--to",
      completionCandidates = Completions.OfTo.class,
      paramLabel = "<format>",
      description =
          "iceberg, hudi, hudi-mirror or delta. Default: iceberg, or delta for an Iceberg table.")
  private @Nullable String typedFormat;

  @Option(
      names = "--catalog",
      paramLabel = "<name>",
      description =
          "The engine's name for its Iceberg or Delta catalog. Default: iceberg or delta.")
  private @Nullable String catalog;

  @Option(
      names = "--database",
      paramLabel = "<name>",
      description = "The database or schema. Default: default.")
  private String database = "default";

  @Option(
      names = "--name",
      paramLabel = "<name>",
      description = "The table's name. Default: the folder's, with the target's name after it.")
  private @Nullable String name;

  DdlCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  public Integer call() {
    Engine engine = Engine.parse(typedEngine);
    Optional<TargetProvider> named = Optional.ofNullable(typedFormat).map(plugins::target);
    named.ifPresent(target -> engine.requireReads(target.name()));
    try (Clients clients = Clients.forCommand(plugins)) {
      TableJob job = job(clients, plugins.locate(typedTable));
      TargetProvider target = named.orElseGet(() -> job.defaults().get(0));
      var subject =
          new TableToRegister(
              catalog == null ? target.descriptor().readAs() : catalog,
              database,
              name == null ? TableNames.byDefault(job.table(), target.name()) : name,
              held(job, target));
      spec().commandLine().getOut().print(engine.script(subject));
    }
    return Exit.OK.status();
  }

  private static Publisher.Publication held(TableJob job, TargetProvider target) {
    return job.open(target)
        .publication()
        .orElseThrow(
            () ->
                TrifoldException.failed(
                    ErrorCode.NOT_SYNCED,
                    job.table().display()
                        + " has not been synced to "
                        + target.name()
                        + " at this location, or by this release.",
                    "Run trifold sync --to " + target.name() + " first."));
  }
}
