package dev.trifold.sync;

import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetCommit;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Where a target stands, found without changing anything.
 *
 * @param lag how long ago the oldest commit that the target lacks was made
 */
public record TargetStatus(
    Location table,
    String target,
    State state,
    Optional<TargetCommit> synced,
    OptionalLong sourceVersion,
    Duration lag,
    Optional<TrifoldException> error,
    List<String> warnings) {
  /** Its {@link #label} is part of the JSON output. */
  public enum State {
    CURRENT,
    BEHIND,
    ABSENT,
    FAILED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A target that could not even be looked at. */
  public static TargetStatus failed(Location table, String target, TrifoldException error) {
    return new TargetStatus(
        table,
        target,
        State.FAILED,
        Optional.empty(),
        OptionalLong.empty(),
        Duration.ZERO,
        Optional.of(error),
        List.of());
  }

  /** With this error, unless it has one. */
  public TargetStatus orFailing(Optional<TrifoldException> other) {
    return new TargetStatus(
        table, target, state, synced, sourceVersion, lag, error.or(() -> other), warnings);
  }

  static TargetStatus of(OpenTarget open, List<Publisher> publishers) {
    Source source = open.source();
    Target target = open.target();
    Instant now = open.ref().context().clock().instant();
    Optional<TargetCommit> synced = Optional.empty();
    OptionalLong head = OptionalLong.empty();
    try {
      synced = target.current();
      SourceLog log = source.open(synced.map(TargetCommit::position));
      head = OptionalLong.of(log.head());
      if (synced.isEmpty()) {
        return new TargetStatus(
            source.location(),
            open.ref().name(),
            State.ABSENT,
            synced,
            head,
            Duration.ZERO,
            Optional.empty(),
            List.of());
      }
      Position position = synced.get().position();
      SourceLog.Match match = log.match(position);
      if (match == SourceLog.Match.OTHER_TABLE) {
        throw open.recreated(position);
      }
      Duration lag =
          log.firstTimeAfter(position.version())
              .filter(now::isAfter)
              .map(since -> Duration.between(since, now))
              .orElse(Duration.ZERO);
      List<String> warnings = new ArrayList<>();
      TableState state = source.stateAt(position);
      vacuumWarning(lag, state.fileRetention()).ifPresent(warnings::add);
      if (synced.get().outdated()) {
        warnings.add(
            "The target's metadata was written for another location, or by an earlier Trifold. Run trifold sync to write it again.");
      }
      if (match == SourceLog.Match.REWRITTEN) {
        warnings.add(
            "A commit of the source has changed since it was synced. Run trifold sync to write the target again.");
      } else if (match == SourceLog.Match.UNSURE && position.version() == log.head()) {
        warnings.add(
            "The target has not been checked against this source. Run trifold sync to check it.");
      }
      open.warnings(state).forEach(warning -> warnings.add(warning.toString()));
      open.publication(synced.get())
          .ifPresent(held -> warnings.addAll(catalogWarnings(publishers, held)));
      boolean current =
          position.version() == log.head()
              && !synced.get().outdated()
              && synced.get().withdrawnFor().isEmpty()
              && match == SourceLog.Match.SAME;
      return new TargetStatus(
          source.location(),
          open.ref().name(),
          current ? State.CURRENT : State.BEHIND,
          synced,
          head,
          lag,
          synced.get().withdrawnFor().map(TrifoldException::withdrawn),
          warnings.stream().map(Text::oneLine).toList());
    } catch (RuntimeException e) {
      return new TargetStatus(
          source.location(),
          open.ref().name(),
          State.FAILED,
          synced,
          head,
          Duration.ZERO,
          Optional.of(TrifoldException.of(e)),
          List.of());
    }
  }

  /** Warns once a target has used up half of the time for which the source keeps removed files. */
  public static Optional<String> vacuumWarning(Duration lag, Duration fileRetention) {
    if (lag.isZero() || lag.compareTo(fileRetention.dividedBy(2)) < 0) {
      return Optional.empty();
    }
    return Optional.of(
        "The target has been behind for "
            + Text.count(lag.toHours(), "hour")
            + ", and the source keeps removed files for "
            + Text.count(fileRetention.toHours(), "hour")
            + ". After that, its clean-up, such as VACUUM, can delete files that the target still names. Sync it, or keep them longer, in Delta by delta.deletedFileRetentionDuration.");
  }

  private static List<String> catalogWarnings(
      List<Publisher> publishers, Publisher.Publication publication) {
    List<String> warnings = new ArrayList<>();
    for (Publisher publisher : publishers) {
      try {
        publisher.inspect(publication);
      } catch (TrifoldException e) {
        warnings.add(e.getMessage());
      }
    }
    return warnings;
  }
}
