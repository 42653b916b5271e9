package dev.trifold.server.schedule;

import dev.trifold.sync.Copied;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The size of one target's copies: listed now and then, and added to by each sync in between. */
final class CopyCount {
  /** Listing the copies takes a request for each thousand. */
  private static final Duration BETWEEN_LISTINGS = Duration.ofMinutes(10);

  private final AtomicLong bytes = new AtomicLong();
  private Optional<Instant> listedAt = Optional.empty();

  long bytes() {
    return bytes.get();
  }

  void add(Copied copied) {
    bytes.addAndGet(copied.bytes());
  }

  /** Calls the storage, if a listing is due. For the thread that runs the target's sync. */
  void refresh(Supplier<OptionalLong> list, Instant now) {
    if (listedAt
        .filter(last -> bytes() == 0 || now.isBefore(last.plus(BETWEEN_LISTINGS)))
        .isEmpty()) {
      listedAt = Optional.of(now);
      list.get().ifPresent(bytes::set);
    }
  }
}
