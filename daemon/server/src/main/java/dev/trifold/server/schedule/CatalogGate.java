package dev.trifold.server.schedule;

import dev.trifold.error.TrifoldException;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stands before one catalog of one target. While it is down, ordinary syncs get its last error at
 * once instead of waiting for its time-outs, and only retries call it.
 */
final class CatalogGate implements Publisher {
  private final Publisher catalog;
  private volatile @Nullable TrifoldException failure;
  private volatile boolean retrying;

  CatalogGate(Publisher catalog) {
    this.catalog = catalog;
  }

  void retrying(boolean retrying) {
    this.retrying = retrying;
  }

  /** Why the last real attempt failed, if it did. */
  Optional<TrifoldException> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public String address() {
    return catalog.address();
  }

  @Override
  public String entryName(Location table, String target) {
    return catalog.entryName(table, target);
  }

  @Override
  public void publish(Publication publication) {
    TrifoldException known = failure;
    if (known != null && !retrying) {
      throw known;
    }
    try {
      catalog.publish(publication);
      failure = null;
    } catch (RuntimeException e) {
      TrifoldException error = TrifoldException.of(e);
      // A catalog that was overtaken is up, and must get the newest commit at once.
      failure = error.kind() == TrifoldException.Kind.CONFLICT ? null : error;
      throw e;
    }
  }

  @Override
  public void addPartitions(Publication publication) {
    catalog.addPartitions(publication);
  }

  @Override
  public void inspect(Publication publication) {
    catalog.inspect(publication);
  }

  @Override
  public Optional<String> unpublish(TargetPlace place, String target) {
    return catalog.unpublish(place, target);
  }
}
