package dev.trifold.spi;

import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Makes the copies of one commit. The engine counts them, shows their progress, and in a dry run
 * writes none. Safe for many threads.
 */
public interface Copier {
  /**
   * Runs a step for each of an update's added files, a few side by side, and gives the results in
   * order. Pass each file through it once, so that the progress adds up.
   */
  <T> List<T> map(List<DataFile> files, Function<DataFile, T> step);

  /** Reads the file's footer. Throws {@code UNSUPPORTED} if it is gone or cannot be read. */
  PlannedCopy plan(DataFile file, CopyLayout layout);

  /**
   * Writes a copy unless a file is there, and gives its size. So the place must be one that only
   * copies with this digest get.
   */
  long make(PlannedCopy plan, Location place);

  /** The state at an earlier position, such as the base's. Reads nothing. */
  TableState stateAt(Position position);

  /** Whether every live file of the commit's version passes. It reads the whole log again. */
  boolean allFilesMatch(Predicate<DataFile> test);
}
