package dev.trifold.delta.schema;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Parses a table's definition once for all the versions that share it. Safe for many threads. */
public final class ProtocolAndMetadataCache {
  private final AtomicReference<@Nullable ProtocolAndMetadata> last;
  private final boolean catalogWasAsked;

  /** One that refuses a catalog-managed table, and a target of ours. */
  public ProtocolAndMetadataCache() {
    this(new AtomicReference<>(), false);
  }

  private ProtocolAndMetadataCache(
      AtomicReference<@Nullable ProtocolAndMetadata> last, boolean catalogWasAsked) {
    this.last = last;
    this.catalogWasAsked = catalogWasAsked;
  }

  /**
   * The same cache, for versions that the table's catalog has ratified, or that our target reads
   * back.
   */
  public ProtocolAndMetadataCache ratified() {
    return new ProtocolAndMetadataCache(last, true);
  }

  public ProtocolAndMetadata of(String text) {
    ProtocolAndMetadata known = last.get();
    if (known == null || !known.text().equals(text)) {
      known = ProtocolAndMetadata.parse(text);
      last.set(known);
    }
    if (known.isOwnTarget() && !catalogWasAsked) {
      throw TrifoldException.ownTarget();
    }
    if (known.catalogManaged() && !catalogWasAsked) {
      throw TrifoldException.unsupported(
          ErrorCode.CATALOG_MANAGED,
          "The table has the feature catalogManaged, so that its _delta_log may lack the newest commits.",
          Advice.of(
              "Take it from its catalog, with ",
              Fix.key("unity.url"),
              " and ",
              new Fix.Key("unity_databases", "--from-unity-database"),
              ", or write the rows into a table that no catalog manages."));
    }
    return known;
  }
}
