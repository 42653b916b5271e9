package dev.trifold.spi;

import dev.trifold.model.FileChange;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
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

  /**
   * For a target that copies a file again whenever its rows change: how many commits it keeps. The
   * earlier ones of a backlog come to it merged, and may hold {@link
   * FileChange.Removed#ANY_VECTOR}.
   */
  default OptionalInt commitsKept() {
    return OptionalInt.empty();
  }
}
