package dev.trifold.delta.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.Optional;

/** The marks of a Delta log that Trifold wrote, which is never a source. */
public final class OwnLog {
  /**
   * A writer feature that no other writer knows, so that each refuses the table, as VACUUM does.
   */
  public static final String FEATURE = "trifoldReadOnly";

  /** How each commit starts. */
  public static final String COMMIT_START = "{\"commitInfo\":{\"engineInfo\":\"Trifold\",";

  /** How {@code _last_checkpoint} starts. */
  public static final String HINT_START = "{\"tags\":{\"writer\":\"Trifold\"},";

  private OwnLog() {}

  /** Whether a commit or the hint is ours, in one call. Empty if there is no such file. */
  public static Optional<Boolean> wrote(Storage storage, Location file) {
    try {
      String start = new String(storage.read(file, 0, COMMIT_START.length()), UTF_8);
      return Optional.of(start.equals(COMMIT_START) || start.startsWith(HINT_START));
    } catch (TrifoldException e) {
      if (e.kind() == TrifoldException.Kind.NOT_FOUND) {
        return Optional.empty();
      }
      if (e.is(ErrorCode.OBJECT_ARCHIVED)) {
        return Optional.of(false);
      }
      throw e;
    }
  }
}
