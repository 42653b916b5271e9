package dev.trifold.spi;

import dev.trifold.storage.Location;
import java.util.Optional;
import java.util.function.Predicate;

/** A target that holds values of data files, as bounds or in copies. */
public interface Erasing {
  /** Takes {@link DataFiles#exists}. Empty if there is nothing to erase. */
  Optional<Eraser> eraser(Predicate<Location> isStored);
}
