package dev.trifold.api;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.verify.Verification;
import java.util.List;
import java.util.Optional;

/** Whether one target equals its source. It has the fields of {@code trifold verify --json}. */
public final class VerifyReport extends Report {

  /** The verdict. */
  public enum Status {
    OK,
    /** It was never synced. */
    ABSENT,
    DIFFERENT,
    /** The comparison could not be finished. */
    FAILED
  }

  private final Verification found;

  @Internal
  public VerifyReport(Verification found) {
    super(
        found.table(),
        found.target(),
        found.version(),
        found.sourceVersion(),
        found.error().or(() -> firstDifference(found)),
        found.warnings());
    this.found = found;
  }

  public Status status() {
    return Status.valueOf(found.verdict().name());
  }

  /** How many data files were compared. */
  public long files() {
    return found.files();
  }

  /** The first few, as sentences. */
  public List<String> differences() {
    return found.differences();
  }

  @Internal
  public Verification detail() {
    return found;
  }

  @Override
  public String toJson() {
    return json(found.verdict().label())
        .error(error())
        .number("files", files())
        .texts("differences", differences())
        .texts("warnings", warnings())
        .toString();
  }

  @Override
  public String toString() {
    return describe(found.verdict().label());
  }

  private static Optional<TrifoldException> firstDifference(Verification found) {
    return found.differences().stream()
        .findFirst()
        .map(
            first ->
                TrifoldException.failed(
                    ErrorCode.TARGET_DIFFERS, found.summary() + ". " + first, ""));
  }
}
