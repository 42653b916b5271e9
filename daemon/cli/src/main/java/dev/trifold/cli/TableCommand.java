package dev.trifold.cli;

import static java.util.Objects.requireNonNull;

import dev.trifold.job.Clients;
import dev.trifold.job.TableJob;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Setting;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** A command that reaches tables, and so takes the flags of the stores. */
abstract class TableCommand implements Callable<Integer> {
  final Plugins plugins;
  private @Nullable CommandSpec spec;
  private @Nullable SettingFlags flags;
  private @Nullable Output output;

  TableCommand(Plugins plugins) {
    this.plugins = plugins;
  }

  /** Whether it takes the flags of the catalogs too. */
  boolean usesCatalogs() {
    return false;
  }

  /** The settings of a table that it has flags for. */
  List<Setting<?>> keys() {
    return List.of();
  }

  boolean takesManyTables() {
    return false;
  }

  /** Called once, before the command line is parsed. */
  final void addFlagsTo(CommandSpec command) {
    spec = command;
    output = new Output(command);
    flags = new SettingFlags(command, plugins, keys(), usesCatalogs(), takesManyTables());
  }

  final CommandSpec spec() {
    return requireNonNull(spec);
  }

  final Output output() {
    return requireNonNull(output);
  }

  final SettingFlags flags() {
    return requireNonNull(flags);
  }

  /** A table as its targets remember it. */
  final TableJob job(Clients clients, Location table) {
    return clients.job(table, flags().settings());
  }
}
