package dev.trifold.spi;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** A target that may keep copies of data files. */
public interface Copying {
  /**
   * Deletes the copies that no reader needs, and those of files that the source removed longer ago
   * than its retention. Called after every settled sync, on an idle table too.
   *
   * @return when a sync should call it again though nothing is committed
   */
  Optional<Instant> expireCopies(Supplier<Duration> fileRetention);

  /**
   * For a target whose copies fit only one version: the version for which a first sync, or {@code
   * prepare}, began to make them. A first sync starts there, and so finds them.
   */
  default OptionalLong begunVersion() {
    return OptionalLong.empty();
  }
}
