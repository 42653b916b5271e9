package dev.trifold.sync;

import dev.trifold.model.Position;
import dev.trifold.spi.SelfChecking;
import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** What one sync leaves for the next of the same instance. All of it only spares work. */
final class SyncMemory {
  /** Where the last sync left the target. */
  Optional<Position> position = Optional.empty();

  /** Present once the target's files were all found. */
  Optional<SelfChecking.Intact> intact = Optional.empty();

  /** The files of the batch at which a large snapshot was last refused. */
  Set<Location> refused = Set.of();

  /** What the source has removed since the version of a target that lags. */
  Optional<UnsyncedRemovals> unsynced = Optional.empty();

  /** Until then, a lagging target is not compared with the head again. */
  Instant nextComparison = Instant.MIN;
}
