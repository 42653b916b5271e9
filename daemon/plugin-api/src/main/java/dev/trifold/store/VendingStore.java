package dev.trifold.store;

import dev.trifold.settings.Settings;

/** A kind of store for which the daemon's catalog can hand out credentials. */
public interface VendingStore extends StoreProvider {
  /** Whether a table with these settings has its credentials vended. */
  boolean vends(Settings settings);

  /** Only for settings that {@link #vends} accepts. It reads only this store's section of them. */
  CredentialVendor openVendor(Settings settings);
}
