package dev.trifold.server.tables;

import dev.trifold.config.TableSpec;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The tables by their catalog names, in any letter case, since some engines fold it. A reader must
 * never get another table's rows, so a name that two tables share stays with the one that has been
 * served under it. Failing that, it goes to the one that was given it by hand, or else to neither.
 * Immutable.
 */
public final class CatalogNames {
  /** The tables that want one name. The holder may be one that has not been found again yet. */
  private record Contest(List<TableRunner> tables, List<Location> holders) {
    Optional<TableRunner> winner() {
      List<TableRunner> best = tables;
      if (holders.size() == 1) {
        best = tables.stream().filter(t -> holders.contains(t.spec().location())).toList();
      } else if (rivals().size() > 1) {
        best = tables.stream().filter(t -> t.spec().isNamed()).toList();
      }
      return best.size() == 1 ? Optional.of(best.get(0)) : Optional.empty();
    }

    List<Location> rivals() {
      return Stream.concat(tables.stream().map(t -> t.spec().location()), holders.stream())
          .distinct()
          .sorted()
          .toList();
    }

    Optional<TrifoldException> clash() {
      List<Location> rivals = rivals();
      if (rivals.size() < 2) {
        return Optional.empty();
      }
      return Optional.of(
          TrifoldException.failed(
              ErrorCode.NAME_CLASH,
              "The name "
                  + tables.get(0).spec().qualifiedName()
                  + " belongs to "
                  + Text.count(rivals.size(), "table")
                  + ", among them "
                  + rivals.get(0).display()
                  + " and "
                  + rivals.get(1).display()
                  + ". All are synced, but /iceberg serves "
                  + winner().map(w -> "only " + w.spec().location().display()).orElse("none")
                  + ".",
              "In the config, set name or namespace for one of them, or give their prefix a namespace such as \"{1}_{parent}\"."));
    }
  }

  private final Map<String, Map<String, Contest>> namespaces = folding();
  private final List<Contest> contested;

  /**
   * Settles who has each name.
   *
   * @param claims the {@code namespace.name} that tables have been served under
   */
  CatalogNames(Collection<TableRunner> tables, Map<Location, String> claims) {
    Map<String, List<Location>> holders = folding();
    claims.forEach(
        (table, name) -> holders.computeIfAbsent(name, key -> new ArrayList<>(1)).add(table));
    for (TableRunner table :
        tables.stream().sorted(Comparator.comparing(t -> t.spec().location())).toList()) {
      String namespace = table.spec().namespace();
      namespaces
          .computeIfAbsent(namespace, key -> folding())
          .computeIfAbsent(
              table.spec().name(),
              name ->
                  new Contest(
                      new ArrayList<>(1), holders.getOrDefault(namespace + "." + name, List.of())))
          .tables()
          .add(table);
    }
    contested = contests().filter(contest -> contest.rivals().size() > 1).toList();
  }

  public Set<String> namespaces() {
    return Collections.unmodifiableSet(namespaces.keySet());
  }

  /** The tables of a namespace that can be reached by name, sorted. */
  public List<TableRunner> tablesIn(String namespace) {
    return namespaces.getOrDefault(namespace, Map.of()).values().stream()
        .flatMap(contest -> contest.winner().stream())
        .toList();
  }

  /** Throws if the name is ambiguous. */
  public Optional<TableRunner> find(String namespace, String name) {
    return contest(namespace, name)
        .map(contest -> contest.winner().orElseThrow(() -> contest.clash().orElseThrow()));
  }

  /** Why a table cannot be reached by its name, if so. */
  public Optional<TrifoldException> clashOf(TableSpec table) {
    if (contested.isEmpty()) {
      return Optional.empty();
    }
    return contest(table.namespace(), table.name())
        .filter(contest -> contest.winner().filter(w -> w.spec().equals(table)).isEmpty())
        .flatMap(Contest::clash);
  }

  public List<TrifoldException> clashes() {
    return contested.stream().flatMap(contest -> contest.clash().stream()).toList();
  }

  public int clashCount() {
    return contested.size();
  }

  /** Every table that can be reached by name. */
  Stream<TableRunner> winners() {
    return contests().flatMap(contest -> contest.winner().stream());
  }

  private Stream<Contest> contests() {
    return namespaces.values().stream().flatMap(names -> names.values().stream());
  }

  private Optional<Contest> contest(String namespace, String name) {
    return Optional.ofNullable(namespaces.getOrDefault(namespace, Map.of()).get(name));
  }

  private static <T> Map<String, T> folding() {
    return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  }
}
