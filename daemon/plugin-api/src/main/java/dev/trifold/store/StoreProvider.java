package dev.trifold.store;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.LocationInput;
import dev.trifold.settings.Section;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.Optional;
import java.util.function.Supplier;

/** One kind of remote store. Work on other stores must not load its client library. */
public interface StoreProvider extends Section {
  /** The scheme of its locations, as {@link Location#parse} gives it. */
  String scheme();

  /** For a store with several schemes. */
  default boolean hasScheme(String scheme) {
    return scheme().equals(scheme);
  }

  /**
   * The spelling of a typed and checked location that the targets record, and so one that readers
   * can open. Throws {@code USAGE} if the environment lacks a part that was left out.
   */
  default Location complete(Location typed) {
    return typed;
  }

  /** Whether its owner charges for each request, so that the daemon spares them. */
  default boolean chargesForRequests() {
    return true;
  }

  /** Completes "Use a local path or". */
  default String locationHint() {
    return scheme() + "://";
  }

  /** Throws {@code USAGE} for a location that cannot be right. It must quote no credentials. */
  default void checkLocation(Location location) {
    LocationInput.requirePlainBucket(location);
  }

  /**
   * Makes a client that passes {@code StorageContract}. It is closed if it is {@code
   * AutoCloseable}.
   */
  Storage open(Settings settings);

  /**
   * The same, with a catalog's credentials in place of the usual ones. It asks for each request.
   */
  default Storage open(Settings settings, Supplier<CredentialVendor.Lease> lease) {
    throw TrifoldException.usage(
        ErrorCode.UNSUPPORTED_STORE,
        "No catalog can give credentials for " + scheme() + ": locations.",
        "Give Trifold credentials of its own.");
  }

  /** What a reader needs before it can open this store's locations as the targets spell them. */
  default Optional<String> readerSetup() {
    return Optional.empty();
  }
}
