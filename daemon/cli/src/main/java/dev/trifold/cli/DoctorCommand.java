package dev.trifold.cli;

import dev.trifold.cli.doctor.Doctor;
import dev.trifold.cli.doctor.Trial;
import dev.trifold.config.ConfigReader;
import dev.trifold.config.Flags;
import dev.trifold.error.Text;
import dev.trifold.job.Clients;
import dev.trifold.job.JsonLine;
import dev.trifold.job.SyncKeys;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code trifold doctor}: the proof, on the user's own store and catalogs, that a sync can work.
 */
@Command(
    name = "doctor",
    sortOptions = false,
    description =
        "Try each thing that a sync needs of a store and its catalogs, in a scratch folder, and name what is missing.")
final class DoctorCommand extends TableCommand {
  @Parameters(paramLabel = "<location>", description = "A table, or any folder of the store.")
  private String typed = "";

  @Option(
      names = "--config",
      paramLabel = "<file>",
      description = "Take the location's settings from the daemon's config file.")
  private @Nullable Path config;

  @Option(names = "--json", description = "Print one JSON object a line for each trial.")
  private boolean json;

  DoctorCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  boolean usesCatalogs() {
    return true;
  }

  @Override
  List<Setting<?>> keys() {
    return List.of(SyncKeys.to(plugins));
  }

  @Override
  public Integer call() {
    Location place = plugins.locate(typed);
    Settings configured =
        config == null
            ? Settings.NONE
            : ConfigReader.load(Optional.of(config), Flags.NONE, System.getenv(), plugins)
                .spec(place, Optional.empty())
                .settings();
    try (Clients clients = Clients.forCommand(plugins)) {
      new Doctor(clients, place, configured.and(flags().settings()), trial -> print(place, trial))
          .run();
    }
    return output().exitStatus();
  }

  private void print(Location place, Trial trial) {
    trial.error().ifPresent(e -> output().outcome(Exit.FAILED));
    String status = trial.error().isEmpty() ? "ok" : "failed";
    if (json) {
      output()
          .line(
              new JsonLine(place)
                  .text("trial", Optional.of(trial.name()))
                  .text("action", Optional.of(trial.action()))
                  .text("status", Optional.of(status))
                  .error(trial.error())
                  .toString());
    } else {
      output().line("%-7s %s".formatted(status, Text.oneLine(trial.action())));
      trial.error().ifPresent(e -> output().line("        " + e.getMessage()));
    }
  }
}
