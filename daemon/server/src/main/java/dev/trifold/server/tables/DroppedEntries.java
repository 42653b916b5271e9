package dev.trifold.server.tables;

import dev.trifold.config.TableOrigin;
import dev.trifold.error.TrifoldException;
import dev.trifold.server.schedule.DaemonWording;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Removes the catalog entries of dropped tables that ask for it. It waits for a second search to
 * miss the table, so that one which is being replaced keeps its entries and their grants, and a
 * sync that was still running has time to end.
 */
final class DroppedEntries {
  private static final Logger LOG = LoggerFactory.getLogger(DroppedEntries.class);

  /** One entry that is to go. */
  private record Removal(
      Publisher publisher, TargetPlace place, String target, boolean failedBefore) {
    Removal failed() {
      return new Removal(publisher, place, target, true);
    }
  }

  private final Predicate<Location> isRunning;
  private final Map<TableOrigin, List<Removal>> pending = new ConcurrentHashMap<>();

  DroppedEntries(Predicate<Location> isRunning) {
    this.isRunning = isRunning;
  }

  /** Forgets the tables of origins that a new config lacks. */
  void keepOnly(Collection<TableOrigin> origins) {
    pending.keySet().retainAll(origins);
  }

  /**
   * Call it after each search, from one thread at a time for an origin. Never throws.
   *
   * @param missed the tables that were running, and that this search did not find
   * @param complete whether the search met no error
   */
  void afterSearch(TableOrigin origin, List<TableRunner> missed, boolean complete) {
    List<Removal> left = new ArrayList<>();
    Set<String> down = new HashSet<>();
    for (Removal removal : pending.getOrDefault(origin, List.of())) {
      if (isRunning.test(removal.place().table())) {
        continue;
      }
      if (!complete || down.contains(removal.publisher().address())) {
        left.add(removal);
      } else if (!remove(removal, down)) {
        left.add(removal.failed());
      }
    }
    missed.stream()
        .filter(table -> table.spec().unpublishDropped())
        .filter(table -> !isRunning.test(table.spec().location()))
        .forEach(table -> left.addAll(removalsOf(table)));
    pending.put(origin, left);
  }

  private static List<Removal> removalsOf(TableRunner table) {
    List<Removal> removals = new ArrayList<>();
    for (Publisher publisher : table.job().publishers()) {
      for (TargetProvider target : table.wantedTargets()) {
        removals.add(
            new Removal(publisher, table.job().target(target).place(), target.name(), false));
      }
    }
    return removals;
  }

  /** Returns whether it is done. */
  private static boolean remove(Removal removal, Set<String> down) {
    String table = removal.place().table().display();
    try {
      removal
          .publisher()
          .unpublish(removal.place(), removal.target())
          .ifPresent(
              entry ->
                  LOG.atInfo()
                      .addKeyValue("table", table)
                      .log("{}: it was dropped, so the {} is removed.", table, entry));
      return true;
    } catch (RuntimeException e) {
      TrifoldException error = TrifoldException.of(e);
      if (error.kind() == TrifoldException.Kind.TRANSIENT) {
        down.add(removal.publisher().address());
      }
      LOG.atLevel(removal.failedBefore() ? Level.DEBUG : Level.WARN)
          .addKeyValue("table", table)
          .addKeyValue("code", error.code())
          .log(
              "{}: it was dropped, but an entry stays for now. {} {}",
              table,
              error.problem(),
              DaemonWording.GENERAL.of(error.advice()));
      return false;
    }
  }
}
