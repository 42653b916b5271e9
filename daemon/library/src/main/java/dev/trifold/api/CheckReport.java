package dev.trifold.api;

import dev.trifold.job.CopyEstimate;
import dev.trifold.job.ReaderVerdict;
import dev.trifold.sync.SyncResult;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Whether one target would take a table. It has the fields of {@code trifold check --json}. */
public final class CheckReport extends Report {

  /** The outcome. */
  public enum Status {
    OK,
    /** The format cannot express the table's newest version. */
    REFUSED,
    FAILED
  }

  private final SyncResult result;
  private final List<CopyEstimate> estimates;

  @Internal
  public CheckReport(SyncResult result, List<CopyEstimate> estimates) {
    super(
        result.table(),
        result.target(),
        result.version(),
        result.sourceVersion(),
        result.error(),
        result.warnings());
    this.result = result;
    this.estimates = estimates;
  }

  public Status status() {
    return error().isEmpty() ? Status.OK : Status.valueOf(result.status().name());
  }

  /** Each known reader's verdict by its name, such as {@code ok} for {@code trino}. */
  public Map<String, String> readers() {
    return ReaderVerdict.of(result).stream()
        .collect(
            Collectors.toUnmodifiableMap(
                verdict -> verdict.reader().label(), ReaderVerdict::label));
  }

  @Internal
  public SyncResult detail() {
    return result;
  }

  @Internal
  public List<CopyEstimate> estimates() {
    return estimates;
  }

  @Override
  public String toJson() {
    return json(label())
        .error(error())
        .texts("warnings", warnings())
        .copies(estimates)
        .readers(ReaderVerdict.of(result))
        .toString();
  }

  @Override
  public String toString() {
    return describe(label());
  }

  private String label() {
    return status().name().toLowerCase(Locale.ROOT);
  }
}
