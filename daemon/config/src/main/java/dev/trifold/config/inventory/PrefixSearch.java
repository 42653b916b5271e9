package dev.trifold.config.inventory;

import dev.trifold.config.TableOrigin;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.SourceKeys;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.LocationInput;
import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Walks the folders under a prefix, and stops at each table. */
public final class PrefixSearch {
  static final int MAX_DEPTH = 10;

  private record Folder(Location location, String relative) {}

  private record Visit(
      Optional<Location> table, List<Folder> children, Optional<TrifoldException> error) {}

  private final TableOrigin.Prefix prefix;
  private final Clients clients;
  private final Storage storage;
  private final ParallelCalls ioExecutor;

  public PrefixSearch(TableOrigin.Prefix prefix, Clients clients) {
    this.prefix = prefix;
    this.clients = clients;
    this.storage = clients.storage(prefix.settings());
    this.ioExecutor = clients.calls(prefix.location());
  }

  /** Searches level by level. A table that is {@code known} to exist costs no storage call. */
  public SearchResult run(Predicate<Location> known) {
    Set<Location> tables = new TreeSet<>();
    List<TrifoldException> errors = new ArrayList<>();
    Set<Location> visited = new HashSet<>(Set.of(prefix.location()));
    List<Folder> level = List.of(new Folder(prefix.location(), ""));
    int folders = 0;
    for (int depth = 0; depth <= MAX_DEPTH && !level.isEmpty(); depth++) {
      List<Folder> next = new ArrayList<>();
      List<Folder> unknown = new ArrayList<>();
      for (Folder folder : level) {
        if (!known.test(folder.location())) {
          unknown.add(folder);
        } else if (wants(folder.relative())) {
          tables.add(folder.location());
        }
      }
      for (Visit visit : ioExecutor.map(unknown, folder -> visit(folder, known))) {
        visit.table().ifPresent(tables::add);
        folders += visit.table().isEmpty() ? 1 : 0;
        visit.error().ifPresent(errors::add);
        visit.children().stream().filter(child -> visited.add(child.location())).forEach(next::add);
      }
      level = next;
    }
    return new SearchResult(tables, errors, folders);
  }

  /** Whether a search would take a table at this location. Calls no storage. */
  public static boolean reaches(TableOrigin.Prefix prefix, Location table) {
    if (!prefix.discover() || !prefix.contains(table)) {
      return false;
    }
    return table
        .relativeTo(prefix.location())
        .map(
            path -> {
              List<String> names = List.of(path.split("/", -1));
              return names.size() <= MAX_DEPTH
                  && names.stream().noneMatch(PrefixSearch::isHidden)
                  && prefix.globs().admit(path);
            })
        .orElse(true);
  }

  /** The kinds of table that a search takes at a folder. The prefix itself may be any table. */
  public static List<SourceProvider> kindsAt(
      TableOrigin.Prefix prefix, Location folder, Plugins plugins) {
    return folder.equals(prefix.location())
        ? SourceKeys.preferred(prefix.settings(), plugins)
        : SourceKeys.searched(prefix.settings(), plugins);
  }

  /**
   * Only the likeliest kind costs a call for each folder. For the others, the listing tells first.
   */
  private Visit visit(Folder folder, Predicate<Location> known) {
    Location place = folder.location();
    List<SourceProvider> kinds = kindsAt(prefix, place, clients.plugins());
    try {
      if (!clients.isTable(place, kinds.subList(0, 1), prefix.settings())) {
        List<StoredFile> entries = storage.list(place, "");
        List<SourceProvider> others =
            kinds.stream()
                .skip(1)
                .filter(
                    kind ->
                        entries.stream()
                            .anyMatch(entry -> entry.name().equals(kind.metadataFolder())))
                .toList();
        if (!clients.isTable(place, others, prefix.settings())) {
          return new Visit(Optional.empty(), children(folder, entries, known), Optional.empty());
        }
      }
      return new Visit(
          Optional.of(place).filter(any -> wants(folder.relative())), List.of(), Optional.empty());
    } catch (RuntimeException e) {
      return new Visit(Optional.empty(), List.of(), Optional.of(TrifoldException.of(e)));
    }
  }

  private List<Folder> children(
      Folder parent, List<StoredFile> entries, Predicate<Location> known) {
    List<Folder> children = new ArrayList<>();
    for (StoredFile entry : entries) {
      String relative = (parent.relative().isEmpty() ? "" : parent.relative() + "/") + entry.name();
      if (entry.isFolder() && !isHidden(entry.name()) && !prefix.globs().excludes(relative)) {
        Location child = entry.location();
        // A table behind a symbolic link has one identity, its real path, and a loop ends.
        boolean mayBeLink = child.isLocal() && !known.test(child);
        children.add(new Folder(mayBeLink ? LocationInput.resolve(child.path()) : child, relative));
      }
    }
    return children;
  }

  private boolean wants(String relative) {
    return relative.isEmpty() || prefix.globs().admit(relative);
  }

  private static boolean isHidden(String name) {
    return name.isEmpty() || SourceProvider.isHidden(name) || name.equals("lost+found");
  }
}
