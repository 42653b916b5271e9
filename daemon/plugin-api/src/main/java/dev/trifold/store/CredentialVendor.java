package dev.trifold.store;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes credentials for the readers of a table. Safe for many threads. */
public interface CredentialVendor extends AutoCloseable {
  /**
   * Short-lived credentials.
   *
   * @param properties under the names that Iceberg's clients know
   */
  record Lease(Map<String, String> properties, Instant expires) {
    /** For a store that cannot do without this property. */
    public String require(String name) {
      return Optional.ofNullable(properties.get(name))
          .orElseThrow(
              () ->
                  TrifoldException.failed(
                      ErrorCode.CREDENTIALS_MISSING,
                      "The catalog gave no credentials for this kind of store.",
                      "Check the table's storage credential in the catalog."));
    }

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
