package dev.trifold.store;

import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Makes credentials for the readers of a table. Safe for many threads. */
public interface CredentialVendor extends AutoCloseable {
  /**
   * Short-lived credentials.
   *
   * @param properties under the names that Iceberg's clients know
   */
  record Lease(Map<String, String> properties, Instant expires) {
    /** Without the secrets. */
    @Override
    public String toString() {
      return "credentials until " + expires;
    }
  }

  /** Credentials that can read the files in these folders, and do nothing else. */
  Lease issue(List<Location> folders);

  @Override
  void close();
}
