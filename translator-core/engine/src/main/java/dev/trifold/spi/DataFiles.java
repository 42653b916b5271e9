package dev.trifold.spi;

import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.Inspection;
import dev.trifold.model.TableState;
import dev.trifold.storage.Location;

/**
 * The data files of one table, whatever its format. It only reads, and is safe for many threads.
 */
public interface DataFiles {
  /** Whether a file is still stored, live or not. */
  boolean exists(Location file);

  /**
   * Reads a file's footer, and checks the file's description against it.
   *
   * @param detail at {@link Detail#FILES}, only the hazards of the file's schema are sought
   */
  Inspection inspect(TableState state, DataFile file, Detail detail);

  /** Reads a file's footer, and works out a copy of the file. */
  PlannedCopy planCopy(TableState state, DataFile file, CopyLayout layout);
}
