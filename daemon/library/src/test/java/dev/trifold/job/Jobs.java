package dev.trifold.job;

import dev.trifold.plugins.Format;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import java.util.List;

/** Jobs over a test's own storage and clock. */
public final class Jobs {
  /** With the stores and catalogs that the test's class path has. */
  public static final Plugins PLUGINS = Plugins.installed(Environment.ofProcess());

  /** The targets that a Delta table can have. */
  public static final List<Format> FORMATS =
      List.of(Format.ICEBERG, Format.HUDI, Format.HUDI_MIRROR);

  private Jobs() {}

  /** A job that tells no catalog. */
  public static TableJob of(Location table, TargetSettings settings, SyncContext context) {
    try (Clients unused = Clients.forCommand(PLUGINS)) {
      return unused.job(table, Settings.NONE).within(context).with(settings);
    }
  }
}
