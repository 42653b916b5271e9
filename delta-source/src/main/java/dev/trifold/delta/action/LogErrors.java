package dev.trifold.delta.action;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.storage.Location;
import org.jspecify.annotations.Nullable;

/** The error for a log that breaks the protocol. */
public final class LogErrors {
  private LogErrors() {}

  public static TrifoldException inLog(String problem) {
    return inLog(problem, null);
  }

  public static TrifoldException inLog(String problem, @Nullable Throwable cause) {
    return error(
        problem,
        "If a writer is still at work, sync again; otherwise restore the log from a backup.",
        cause);
  }

  /** Keeps a storage error as it is, and blames anything else on the file's content. */
  public static TrifoldException inFile(Location file, Exception e) {
    String problem = file.name() + " cannot be parsed (" + reasonOf(e) + ")";
    return TrifoldException.within(e)
        .orElseGet(
            () ->
                file.name().contains(".checkpoint.")
                    ? error(
                        problem,
                        "Restore this checkpoint from a backup, or delete it if the commits before it are still there.",
                        e)
                    : inLog(problem, e));
  }

  private static TrifoldException error(String problem, String remedy, @Nullable Throwable cause) {
    return new TrifoldException(
        Kind.FAILED,
        ErrorCode.LOG_DAMAGED,
        "The Delta log is damaged: " + problem + ".",
        remedy,
        cause);
  }

  /**
   * Jackson ends a reason with the place in its input, which means nothing in one line of a log.
   */
  private static String reasonOf(Exception e) {
    return Text.reasonOf(e).replaceFirst(" \\(start marker at.*", "");
  }

  public static TrifoldException empty(String fileName) {
    return inLog(fileName + " is empty");
  }
}
