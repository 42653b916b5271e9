package dev.trifold.store;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What was asked of a store, so that a failure can be explained in one line. A library's error
 * never becomes the cause, since its text may repeat a signed request.
 */
public record StoreCall(Action action, Location location) {
  private static final int MAX_QUOTED_CHARACTERS = 300;

  /** Each needs a permission of its own. */
  public enum Action {
    READ,
    LIST,
    WRITE,
    DELETE
  }

  public static TrifoldException interrupted() {
    return TrifoldException.stopped();
  }

  /** The first line of someone else's message, without the query of any URL in it. */
  public static String quotable(@Nullable String message) {
    String line =
        String.valueOf(message).lines().findFirst().orElse("").replaceAll("\\?\\S+", "?...");
    return line.length() <= MAX_QUOTED_CHARACTERS
        ? line
        : line.substring(0, MAX_QUOTED_CHARACTERS) + "...";
  }

  public TrifoldException failed(ErrorCode code, String cause, String remedy) {
    return TrifoldException.failed(code, problem(cause), remedy);
  }

  /** An error that may pass by itself. */
  public TrifoldException unavailable(String cause) {
    return new TrifoldException(
        TrifoldException.Kind.TRANSIENT,
        ErrorCode.STORAGE_ERROR,
        problem(cause),
        "Check the store's address and the network, or try again later.");
  }

  /** For a call that ended with no reply. */
  public TrifoldException unanswered(String service, Throwable thrown) {
    if (Thread.currentThread().isInterrupted()) {
      return interrupted();
    }
    Throwable root = thrown;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return unavailable(service + " did not answer (" + quotable(root.toString()) + ")");
  }

  private String problem(String cause) {
    return "Could not "
        + action.name().toLowerCase(Locale.ROOT)
        + " "
        + location
        + ": "
        + cause
        + ".";
  }
}
