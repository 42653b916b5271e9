package dev.trifold.spi;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Inspection;
import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import java.io.IOException;
import java.util.List;

/** A copy of one data file, worked out from its footer. For one thread at a time. */
public interface PlannedCopy {
  /**
   * What the footer shows of the source file. Its statistics hold for the copy too: a bound that a
   * conversion could break is dropped.
   */
  Inspection inspection();

  /** False if the source file is laid out as asked already, with its partition columns. */
  boolean changesAnything();

  /**
   * The physical paths of the file's columns that the schema lacks; of a struct, not its fields.
   */
  List<List<String>> leftOut();

  /**
   * Equal for two copies of one location only if they are equal byte for byte, in any process.
   * Columns that the file lacks have no part in it, so that a new column outdates no copy.
   */
  long digest();

  /** The rows in the copy. */
  long rows();

  /** Writes the copy, in memory that does not grow with the file. */
  void writeTo(SplicingStream out) throws IOException;

  /**
   * Reads a copy and its source in full, and gives a sentence for each way in which a reader would
   * get other values. A copy that was made under an earlier schema may have more columns.
   */
  List<String> differences(Location copy);

  /** Whether a sound copy is there. Another process may delete it while it is read. */
  default boolean isFoundAt(Location copy) {
    try {
      return differences(copy).isEmpty();
    } catch (TrifoldException e) {
      if (e.kind() == TrifoldException.Kind.NOT_FOUND || e.is(ErrorCode.DATA_FILE_DAMAGED)) {
        return false;
      }
      throw e;
    }
  }
}
