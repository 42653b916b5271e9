package dev.trifold.server.tables;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.config.Config;
import dev.trifold.config.TableOrigin;
import dev.trifold.config.inventory.Registration;
import dev.trifold.config.inventory.Registration.Membership;
import dev.trifold.config.inventory.Registry;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.settings.Settings;
import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The changes that the API may make to the set of tables. Each is stored before it counts. */
public final class Registrar {

  private final Registry registry;
  private final RunningTables lake;
  private final Clients clients;

  public Registrar(Registry registry, RunningTables lake, Clients clients) {

    this.registry = registry;
    this.lake = lake;
    this.clients = clients;
  }

  public Location register(String path, ObjectNode settings) {

    Config config = lake.config();
    Location table = clients.plugins().locate(path);
    Registration entry = Registration.of(Membership.REGISTERED).withSettings(settings);
    if (!config.covers(table) && !registry.tables().contains(table)) {
      // The message repeats what was typed, so that it tells nothing of links on this machine.
      throw TrifoldException.usage(
          ErrorCode.OUTSIDE_PREFIXES,
          path + " is not under a configured prefix.",
          "Add its prefix to the config.");
    }
    Settings shared = config.spec(table, Optional.empty()).settings();
    if (clients.plugins().tableOf(table).isPresent()
        || !clients.isTable(table, shared.and(config.registered(settings)))) {
      throw TrifoldException.usage(
          ErrorCode.NO_DELTA_TABLE,
          "There is no table at " + path + ".",
          "Name the folder that holds "
              + clients.plugins().sources().stream()
                  .map(SourceProvider::metadataFolder)
                  .collect(Collectors.joining(" or "))
              + ".");
    }
    update(
        table,
        old -> {
          if (old.membership() == Membership.REGISTERED) {
            throw TrifoldException.usage(
                ErrorCode.ALREADY_REGISTERED,
                path + " is already registered.",
                "Change it with PATCH.");
          }
          return entry.withPaused(old.paused());
        });
    return table;
  }

  /** Applies a JSON merge patch to what the API has set: null gives a key back to the config. */
  public void change(Location table, ObjectNode patch) {
    update(
        table,
        old -> {
          ObjectNode merged = old.settings().deepCopy().setAll(patch);
          merged.removeNulls();
          return old.withSettings(merged);
        });
  }

  public void pause(Location table, boolean paused) {
    update(table, old -> old.withPaused(paused));
  }

  /** Stops syncing the table, and leaves its files as they are. */
  public void remove(Location table) {

    Config config = lake.config();
    // A mark is kept only if the config or a search could bring the table back.
    boolean onlyRegistered =
        registry.get(table).membership() == Membership.REGISTERED
            && !config.tables().containsKey(table)
            && config.origins().stream()
                .allMatch(o -> o instanceof TableOrigin.Prefix p && !p.discover());
    update(
        table, old -> Registration.of(onlyRegistered ? Membership.CONFIGURED : Membership.REMOVED));
  }

  /** So that a change meets what other daemons have done until now. */
  public void catchUp() {
    lake.refresh();
  }

  private void update(Location table, UnaryOperator<Registration> change) {
    registry.update(
        table,
        old -> {
          Registration entry = change.apply(old);
          lake.check(table, entry);
          return entry;
        });
    lake.follow(Optional.empty());
    lake.saveNames();
  }
}
