package dev.trifold.server.tables;

import dev.trifold.error.TrifoldException;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.SchedulerContext;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes in, every few seconds, what the daemons that share the registry have changed. */
public final class RegistryWatch {
  private static final Logger LOG = LoggerFactory.getLogger(RegistryWatch.class);
  private static final Duration LOOK_EVERY = Duration.ofSeconds(5);

  private final RunningTables lake;
  private final SchedulerContext scheduling;

  private volatile Optional<ErrorRecord> problem = Optional.empty();

  public RegistryWatch(RunningTables lake, SchedulerContext scheduling) {
    this.lake = lake;
    this.scheduling = scheduling;
  }

  public void start() {
    scheduling.execution().everyAlone(LOOK_EVERY, this::look);
  }

  /** Present while this daemon may disagree with the others. */
  public Optional<ErrorRecord> problem() {
    return problem;
  }

  private void look() {
    Optional<TrifoldException> error;
    try {
      error = lake.refresh();
      lake.saveNames();
    } catch (RuntimeException e) {
      error = Optional.of(TrifoldException.of(e));
    }
    Optional<ErrorRecord> before = problem;
    problem = error.map(e -> ErrorRecord.of(e, before, scheduling.clock().instant()));
    problem.ifPresent(scheduling.observer()::failed);
    if (problem.isPresent() && before.isEmpty()) {
      LOG.warn(
          "The registry is not followed, so this daemon goes on as it last knew it. {}",
          problem.get().text());
    }
  }
}
