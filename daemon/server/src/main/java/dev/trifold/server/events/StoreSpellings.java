package dev.trifold.server.events;

import dev.trifold.storage.AzureAuthority;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.List;

/**
 * The ways in which a daemon can know one folder. A spelling that is another table's costs that
 * table one needless poll.
 */
final class StoreSpellings {
  private StoreSpellings() {}

  /** The folder itself comes first. */
  static List<Location> of(Location folder) {
    List<Location> spellings = new ArrayList<>(List.of(folder));
    if (folder.scheme().equals("gs")) {
      // Such a bucket can also be reached through Google's S3-compatible endpoint.
      spellings.add(new Location("s3", folder.authority(), folder.path()));
    }
    if (AzureAuthority.isAzure(folder.scheme())) {
      AzureAuthority container = AzureAuthority.parse(folder.authority());
      for (String scheme : List.of("abfss", "wasbs")) {
        spellings.add(new Location(scheme, container.spelledFor(scheme), folder.path()));
      }
    }
    return spellings;
  }
}
