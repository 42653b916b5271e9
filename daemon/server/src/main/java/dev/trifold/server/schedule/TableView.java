package dev.trifold.server.schedule;

import dev.trifold.config.TableSpec;
import dev.trifold.error.TrifoldException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A table at one moment, as far as the daemon knows without a storage call.
 *
 * @param checkedAt when a poll last got through
 * @param pollInterval the one in force, which is longer than the default for a quiet table
 * @param error why the last poll failed, or that the store does not answer
 */
public record TableView(
    String id,
    TableSpec spec,
    SyncState state,
    OptionalLong sourceVersion,
    Optional<Instant> checkedAt,
    Duration pollInterval,
    Optional<Instant> nextScheduled,
    Optional<ErrorRecord> error,
    List<TargetView> targets) {
  /** That of the target which is furthest behind. */
  public Duration lag() {
    return targets.stream().map(TargetView::lag).max(Duration::compareTo).orElse(Duration.ZERO);
  }

  /**
   * Whether nobody asked for a target, its format refused it from the start, and the table has
   * another. No reader can be waiting for it.
   */
  public boolean neverHad(TargetView target) {
    return spec.named().isEmpty()
        && target.version().isEmpty()
        && target.error().filter(e -> e.kind() == TrifoldException.Kind.UNSUPPORTED).isPresent()
        && targets.stream().anyMatch(other -> other.version().isPresent());
  }
}
