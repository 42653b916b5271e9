package dev.trifold.hudi.format;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.storage.Location;
import org.jspecify.annotations.Nullable;

/** What can be wrong with the files in {@code .hoodie}. */
public final class HudiErrors {
  /** The version of our claims, and of our fields in Hudi's commits. */
  static final int FORMAT = 4;

  private HudiErrors() {}

  public static TrifoldException missing(Location file) {
    return TrifoldException.damagedTarget(
        "The Hudi table's file " + file.display() + " is missing.", null);
  }

  public static TrifoldException damaged(Location file, @Nullable Throwable cause) {
    return TrifoldException.damagedTarget(
        "The Hudi table's file " + file.display() + " is not as Trifold wrote it.", cause);
  }

  public static TrifoldException foreignTable(HudiPaths paths) {
    return TrifoldException.failed(
        ErrorCode.FOREIGN_TABLE,
        paths.root().display() + " holds a Hudi table that Trifold did not write.",
        Advice.of("Move that folder away, or ", Fix.syncTo("iceberg", "hudi-mirror"), "."));
  }

  public static TrifoldException foreignCommit(Location file) {
    return new TrifoldException(
        Kind.DAMAGED_TARGET,
        ErrorCode.FOREIGN_COMMIT,
        "Another writer changed the Hudi table: " + file.display() + " is not Trifold's.",
        Advice.of("Write only to the source. ", Fix.rebuild(), " to discard the change."));
  }

  public static TrifoldException lostRace() {
    return TrifoldException.conflict("Another sync changed the Hudi table first.");
  }

  public static void requireKnownFormat(long format, Location file) {
    if (format > FORMAT) {
      throw newerFormat(format, file, "hudi");
    }
  }

  public static TrifoldException newerFormat(long format, Location file, String target) {
    return TrifoldException.failed(
        ErrorCode.NEWER_FORMAT,
        file.display() + " was written by a newer Trifold, in format " + format + ".",
        Advice.of("Upgrade Trifold, or ", Fix.reset(target), "."));
  }
}
