package dev.trifold.server.iceberg;

import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.stream.Stream;

/**
 * The folders on one kind of store that a table's readers need. They follow from where the table
 * and its target are, never from a path in the log or the metadata, which a writer chooses.
 *
 * @param folders not empty, and none inside another
 */
record ReadScope(List<Location> folders) {
  /** The table or its target must have this scheme. */
  static ReadScope of(TargetPlace place, String scheme) {
    List<Location> both =
        Stream.of(place.table(), place.folder())
            .filter(folder -> folder.scheme().equals(scheme))
            .distinct()
            .toList();
    return new ReadScope(
        both.stream()
            .filter(inner -> both.stream().noneMatch(outer -> inner.relativeTo(outer).isPresent()))
            .toList());
  }

  boolean covers(Location location) {
    return folders.stream().anyMatch(folder -> isWithin(location, folder));
  }

  /**
   * What every location in the scope starts with. One prefix must do, since Iceberg's client and
   * Trino refuse a refresh that has two entries.
   */
  String prefix() {
    for (Location shared = folders.get(0); ; shared = shared.parent()) {
      Location candidate = shared;
      if (folders.stream().allMatch(folder -> isWithin(folder, candidate))) {
        return shared.toString();
      }
      if (shared.path().isEmpty()) {
        return shared.scheme() + "://";
      }
    }
  }

  private static boolean isWithin(Location location, Location folder) {
    return location.equals(folder) || location.relativeTo(folder).isPresent();
  }
}
