package dev.trifold.server.iceberg;

import dev.trifold.error.TrifoldException;
import dev.trifold.store.CredentialVendor.Lease;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One table's credentials, which its readers share for the first half of their life. */
final class LeaseCache {
  /** Clients refresh five minutes before the end, and must then get credentials that last. */
  private static final Duration MIN_LEFT = Duration.ofMinutes(10);

  private static final Duration RETRY_AFTER = Duration.ofSeconds(5);

  private record Held(Lease lease, Instant renewAt) {}

  private record Failure(TrifoldException error, Instant retryAt) {}

  private final Supplier<Lease> issue;
  private final Clock clock;
  private final ReentrantLock renewing = new ReentrantLock();
  private volatile Optional<Held> held = Optional.empty();
  private @Nullable Failure failure;

  LeaseCache(Supplier<Lease> issue, Clock clock) {
    this.issue = issue;
    this.clock = clock;
  }

  /** While the old credentials last, a renewal delays only one reader, and fails none. */
  Lease get() {
    Optional<Lease> fresh = fresh();
    if (fresh.isPresent()) {
      return fresh.get();
    }
    Optional<Lease> old =
        held.map(Held::lease).filter(l -> clock.instant().plus(MIN_LEFT).isBefore(l.expires()));
    if (old.isEmpty()) {
      renewing.lock();
    } else if (!renewing.tryLock()) {
      return old.get();
    }
    try {
      return fresh().orElseGet(this::renew);
    } catch (TrifoldException e) {
      return old.orElseThrow(() -> e);
    } finally {
      renewing.unlock();
    }
  }

  private Optional<Lease> fresh() {
    return held.filter(known -> clock.instant().isBefore(known.renewAt())).map(Held::lease);
  }

  private Lease renew() {
    if (failure != null && clock.instant().isBefore(failure.retryAt())) {
      throw failure.error();
    }
    try {
      Lease lease = issue.get();
      Instant now = clock.instant();
      Duration life = Duration.between(now, lease.expires());
      held = Optional.of(new Held(lease, now.plus(life.dividedBy(2))));
      return lease;
    } catch (TrifoldException e) {
      failure = new Failure(e, clock.instant().plus(RETRY_AFTER));
      throw e;
    }
  }
}
