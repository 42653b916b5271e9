package dev.trifold.error;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An error that a user can act on. Its {@link Kind} decides what the engine does next. */
public final class TrifoldException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What a caller should do about an error. */
  public enum Kind {
    /** May pass by itself: retry with backoff. A write that ends so may still have happened. */
    TRANSIENT,
    /** Another syncer committed first: reread the position and go on. */
    CONFLICT,
    /** A file that was asked for does not exist. */
    NOT_FOUND,
    /** The target cannot follow this commit alone, but can take the version as a snapshot. */
    NEEDS_SNAPSHOT,
    /** The target cannot express this version. It stays where it is. */
    UNSUPPORTED,
    /** The target's own metadata cannot be built on. A full sync repairs it. */
    DAMAGED_TARGET,
    /** Lasts until someone acts: a damaged log, denied access, a table that is not ours. */
    FAILED,
    /** The command line or the config is wrong. */
    USAGE
  }

  private final Kind kind;
  private final ErrorCode code;
  private final String problem;
  private final transient Advice remedy;

  /**
   * Makes an error.
   *
   * @param problem whole sentences that say what is wrong, with no secret in them
   * @param remedy whole sentences that say what to do, or empty
   */
  public TrifoldException(
      Kind kind, ErrorCode code, String problem, Advice remedy, @Nullable Throwable cause) {
    super(Text.oneLine(remedy.isEmpty() ? problem : problem + " " + remedy), cause);
    this.kind = kind;
    this.code = code;
    this.problem = Text.oneLine(problem);
    this.remedy = remedy;
  }

  public TrifoldException(
      Kind kind, ErrorCode code, String problem, String remedy, @Nullable Throwable cause) {
    this(kind, code, problem, Advice.of(remedy), cause);
  }

  public TrifoldException(Kind kind, ErrorCode code, String problem, Advice remedy) {
    this(kind, code, problem, remedy, null);
  }

  public TrifoldException(Kind kind, ErrorCode code, String problem, String remedy) {
    this(kind, code, problem, remedy, null);
  }

  /**
   * A later version may be free of a refused feature or a vacuumed file, and a checkpoint may cover
   * a damaged commit.
   */
  public boolean canBeJumpedOver() {
    return kind == Kind.UNSUPPORTED
        || kind == Kind.NOT_FOUND
        || is(ErrorCode.LOG_DAMAGED)
        || is(ErrorCode.DELETION_VECTOR_DAMAGED);
  }

  public static TrifoldException unsupported(ErrorCode code, String problem, String remedy) {
    return new TrifoldException(Kind.UNSUPPORTED, code, problem, remedy);
  }

  public static TrifoldException unsupported(ErrorCode code, String problem, Advice remedy) {
    return new TrifoldException(Kind.UNSUPPORTED, code, problem, remedy);
  }

  public static TrifoldException failed(ErrorCode code, String problem, String remedy) {
    return new TrifoldException(Kind.FAILED, code, problem, remedy);
  }

  public static TrifoldException failed(ErrorCode code, String problem, Advice remedy) {
    return new TrifoldException(Kind.FAILED, code, problem, remedy);
  }

  public static TrifoldException usage(ErrorCode code, String problem, String remedy) {
    return new TrifoldException(Kind.USAGE, code, problem, remedy);
  }

  public static TrifoldException notFound(Object location) {
    return new TrifoldException(
        Kind.NOT_FOUND, ErrorCode.FILE_MISSING, location + " does not exist.", "");
  }

  public static TrifoldException conflict(String problem) {
    return new TrifoldException(Kind.CONFLICT, ErrorCode.CONFLICT, problem, "Sync again.");
  }

  public static TrifoldException needsSnapshot(String reason) {
    return new TrifoldException(Kind.NEEDS_SNAPSHOT, ErrorCode.NEEDS_SNAPSHOT, reason, "");
  }

  /** Takes the code of the cause. */
  public static TrifoldException withdrawn(String code) {
    return failed(
        ErrorCode.TARGET_WITHDRAWN,
        "The target is withdrawn for " + code + ", so its readers get an error.",
        "Run trifold sync, which says what to do.");
  }

  public static TrifoldException damagedTarget(String problem, @Nullable Throwable cause) {
    return new TrifoldException(
        Kind.DAMAGED_TARGET,
        ErrorCode.TARGET_DAMAGED,
        problem,
        Advice.of(Fix.rebuild(), " to rebuild it."),
        cause);
  }

  /** Finds our own error among the causes of one that a library wrapped. */
  public static Optional<TrifoldException> within(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof TrifoldException ours) {
        return Optional.of(ours);
      }
    }
    return Optional.empty();
  }

  /** Gives any error a code and a one-line message. */
  public static TrifoldException of(Throwable thrown) {
    return within(thrown)
        .orElseGet(
            () ->
                thrown instanceof OutOfMemoryError
                    ? new TrifoldException(
                        Kind.FAILED,
                        ErrorCode.OUT_OF_MEMORY,
                        "The Java heap is full.",
                        "Raise it with JAVA_OPTS=-Xmx.",
                        thrown)
                    : new TrifoldException(
                        Kind.FAILED,
                        ErrorCode.INTERNAL_ERROR,
                        "Unexpected " + thrown + ".",
                        Advice.of(new Fix.Verbose(), " for the stack trace, and report it."),
                        thrown));
  }

  public Kind kind() {
    return kind;
  }

  public ErrorCode errorCode() {
    return code;
  }

  public boolean is(ErrorCode cause) {
    return code == cause;
  }

  /** The code's label. */
  public String code() {
    return code.label();
  }

  public String problem() {
    return problem;
  }

  /** As a command prints it. */
  public String remedy() {
    return remedy.toString();
  }

  public Advice advice() {
    return remedy;
  }

  /** The problem and the remedy together, as a warning. */
  public Advice asWarning() {
    return Advice.of(problem, remedy.isEmpty() ? "" : " ", remedy);
  }

  /** The problem and the remedy, on one line. */
  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  public static TrifoldException newerPosition() {
    return failed(
        ErrorCode.NEWER_FORMAT,
        "The target's sync position is in a format that this Trifold does not know.",
        "Upgrade Trifold, or run trifold reset.");
  }

  public static TrifoldException ownTarget() {
    return failed(
        ErrorCode.OWN_TARGET,
        "This table is one of Trifold's own targets.",
        "Sync the table that it is made from.");
  }

  public static TrifoldException stopped() {
    return failed(ErrorCode.INTERRUPTED, "The sync was stopped.", "Sync again.");
  }
}
