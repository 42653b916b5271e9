package dev.trifold.sync;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.TableState;
import java.util.EnumSet;
import java.util.Set;

/**
 * Refuses a version with a data file that cannot be read. Readers might misread the file once it is
 * there, so it is never shared unseen.
 */
public final class UnreadableFiles {
  private static final Set<ErrorCode> CAUSES =
      EnumSet.of(
          ErrorCode.FILE_MISSING,
          ErrorCode.DATA_FILE_DAMAGED,
          ErrorCode.OBJECT_ARCHIVED,
          ErrorCode.UNSUPPORTED_STORE);

  private UnreadableFiles() {}

  /** Whether a refusal with this code may end though nothing is committed. */
  public static boolean mayCause(String code) {
    return CAUSES.stream().anyMatch(cause -> cause.label().equals(code));
  }

  /**
   * Gives any other error as it is.
   *
   * @param verb what cannot be done to the file
   */
  static TrifoldException refusal(
      TrifoldException e, TableState state, String verb, Advice otherRemedy) {
    if (!CAUSES.contains(e.errorCode())) {
      return e;
    }
    Advice remedy =
        e.advice().isEmpty()
            ? Advice.of(
                "If it is still on its way, sync again. Otherwise restore it, or remove it from the source table.")
            : e.advice();
    return new TrifoldException(
        TrifoldException.Kind.UNSUPPORTED,
        e.errorCode(),
        "Version " + state.version() + " has a file that cannot be " + verb + ": " + e.problem(),
        Advice.of(remedy, otherRemedy),
        e);
  }
}
