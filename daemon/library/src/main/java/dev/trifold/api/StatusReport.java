package dev.trifold.api;

import dev.trifold.spi.TargetCommit;
import dev.trifold.sync.TargetStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Where one target stands. It has the fields of {@code trifold status --json}. */
public final class StatusReport extends Report {

  /** The target's state. */
  public enum Status {
    CURRENT,
    BEHIND,
    /** It was never synced. */
    ABSENT,
    FAILED
  }

  private final TargetStatus found;

  @Internal
  public StatusReport(TargetStatus found) {
    super(
        found.table(),
        found.target(),
        found.synced().stream().mapToLong(synced -> synced.position().version()).findAny(),
        found.sourceVersion(),
        found.error(),
        found.warnings());
    this.found = found;
  }

  public Status status() {
    return Status.valueOf(found.state().name());
  }

  /** How long ago the oldest commit that the target lacks was made. */
  public Duration lag() {
    return found.lag();
  }

  /** Whether readers of the target get an error, since it could not follow the table. */
  public boolean withdrawn() {
    return found.synced().flatMap(TargetCommit::withdrawnFor).isPresent();
  }

  /** How far back time travel reaches. Empty for Hudi. */
  public Optional<Instant> historySince() {
    return found.synced().flatMap(TargetCommit::historySince);
  }

  @Internal
  public TargetStatus detail() {
    return found;
  }

  @Override
  public String toJson() {
    return json(found.state().label())
        .metadata(found.synced())
        .error(error())
        .texts("warnings", warnings())
        .number("lag_seconds", lag().toSeconds())
        .flag("withdrawn", withdrawn())
        .text("history_since", historySince().map(Instant::toString))
        .toString();
  }

  @Override
  public String toString() {
    return describe(found.state().label());
  }
}
