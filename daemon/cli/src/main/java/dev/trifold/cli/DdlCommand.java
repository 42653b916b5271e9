package dev.trifold.cli;

import dev.trifold.catalog.TableNames;
import dev.trifold.cli.ddl.Engine;
import dev.trifold.cli.ddl.TableToRegister;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.TableJob;
import dev.trifold.plugins.Format;
import dev.trifold.plugins.Plugins;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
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

  @Parameters(
      paramLabel = "<table>",
      description = "A Delta table: a folder, or a store's location.")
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
      description = "iceberg, hudi or hudi-mirror. Default: iceberg.")
  private String typedFormat = Format.ICEBERG.label();

  @Option(
      names = "--catalog",
      paramLabel = "<name>",
      description = "The engine's name for its Iceberg catalog. Default: iceberg.")
  private String catalog = "iceberg";

  @Option(
      names = "--database",
      paramLabel = "<name>",
      description = "The database or schema. Default: default.")
  private String database = "default";

  @Option(
      names = "--name",
      paramLabel = "<name>",
      description =
          "The table's name. Default: the folder's, with _iceberg, _hudi or _hudi_mirror.")
  private @Nullable String name;

  DdlCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  public Integer call() {
    Engine engine = Engine.parse(typedEngine);
    TargetProvider target = plugins.target(typedFormat);
    engine.requireReads(target.name());
    Location table = plugins.locate(typedTable);
    try (Clients clients = Clients.forCommand(plugins)) {
      var subject =
          new TableToRegister(
              catalog,
              database,
              name == null ? TableNames.byDefault(table, target.name()) : name,
              held(job(clients, table), target));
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
