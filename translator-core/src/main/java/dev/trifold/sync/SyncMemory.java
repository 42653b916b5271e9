package dev.trifold.sync;

import dev.trifold.model.Position;
import dev.trifold.spi.Target;
import dev.trifold.storage.Location;
import java.util.Optional;
import java.util.Set;

/** What one sync leaves for the next of the same instance. All of it only spares work. */
final class SyncMemory {
  /** Where the last sync left the target. */
  Optional<Position> position = Optional.empty();

  /** Present once the target's files were all found. */
  Optional<Target.Intact> intact = Optional.empty();

  /** The files of the batch at which a large snapshot was last refused. */
  Set<Location> refused = Set.of();
}
