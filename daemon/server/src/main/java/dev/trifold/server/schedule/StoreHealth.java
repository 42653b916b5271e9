package dev.trifold.server.schedule;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether one bucket, or the local disk, answers its calls. No method waits for the store. */
public final class StoreHealth {
  /** After so long a silence, the store's jobs no longer count against what all stores share. */
  static final Duration STALLED_AFTER = Duration.ofSeconds(2);

  static final Duration PROBE_AFTER = Duration.ofSeconds(10);
  static final Duration UNRESPONSIVE_AFTER = Duration.ofSeconds(15);

  private static final Logger LOG = LoggerFactory.getLogger(StoreHealth.class);

  private final String name;
  private final Clock clock;
  private final Set<Runnable> probes = new LinkedHashSet<>();
  private int callsUnderWay;
  private Instant answeredAt;
  private volatile @Nullable Instant silentSince;
  private volatile boolean probing;
  private boolean reported;

  StoreHealth(String name, Clock clock) {
    this.name = name;
    this.clock = clock;
    this.answeredAt = clock.instant();
  }

  /** Present while calls have gone unanswered for so long that the store's tables should say so. */
  public Optional<ErrorRecord> problem() {
    return silenceOf(UNRESPONSIVE_AFTER)
        .map(
            since ->
                new ErrorRecord(
                    TrifoldException.Kind.TRANSIENT,
                    ErrorCode.STORE_UNRESPONSIVE.label(),
                    "No call to "
                        + name
                        + " has been answered for "
                        + UNRESPONSIVE_AFTER.toSeconds()
                        + " seconds or more.",
                    Advice.of(
                        "Check the store and the network to it. Its tables go on by themselves once it answers."),
                    DaemonWording.GENERAL,
                    since));
  }

  boolean isStalled() {
    return silenceOf(STALLED_AFTER).isPresent();
  }

  /** An error is an answer too, unless it came so late that it is most likely a time-out. */
  <T> T call(Supplier<T> call) {
    Instant start = begin();
    boolean returned = false;
    try {
      T result = call.get();
      returned = true;
      return result;
    } finally {
      end(start, returned);
    }
  }

  /** Offers a cheap call to the store, so that a hang shows though no poll is due. */
  synchronized void addProbe(Runnable probe) {
    probes.add(probe);
  }

  synchronized void removeProbe(Runnable probe) {
    probes.remove(probe);
  }

  /** Probes a store that has been quiet, and logs when a silence begins and ends. Timer only. */
  void check(Execution execution) {
    dueProbe().ifPresent(probe -> startProbe(probe, execution));
    Optional<ErrorRecord> problem = problem();
    if (problem.isPresent() && !reported) {
      LOG.atWarn().addKeyValue("code", problem.get().code()).log("{}", problem.get().text());
    } else if (problem.isEmpty() && reported) {
      LOG.info("Calls to {} are answered again.", name);
    }
    reported = problem.isPresent();
  }

  private synchronized Optional<Runnable> dueProbe() {
    if (probes.isEmpty() && callsUnderWay == 0) {
      // The store has lost its last table, so no answer will ever end the silence.
      silentSince = null;
    }
    boolean due = !probing && !clock.instant().isBefore(answeredAt.plus(PROBE_AFTER));
    return due ? probes.stream().findFirst() : Optional.empty();
  }

  private void startProbe(Runnable probe, Execution execution) {
    Runnable job =
        () -> {
          try {
            probe.run();
          } catch (TrifoldException e) {
            LOG.debug("The probe of {} failed; polls report such errors.", name, e);
          } finally {
            probing = false;
          }
        };
    probing = true;
    try {
      execution.start(job);
    } catch (OutOfMemoryError e) {
      probing = false;
    }
  }

  private synchronized Instant begin() {
    Instant now = clock.instant();
    callsUnderWay++;
    if (silentSince == null) {
      silentSince = now;
    }
    return now;
  }

  private synchronized void end(Instant start, boolean returned) {
    callsUnderWay--;
    Instant now = clock.instant();
    if (returned || now.isBefore(start.plus(UNRESPONSIVE_AFTER))) {
      answeredAt = now;
      silentSince = callsUnderWay > 0 ? now : null;
    }
  }

  private Optional<Instant> silenceOf(Duration length) {
    return Optional.ofNullable(silentSince)
        .filter(since -> !clock.instant().isBefore(since.plus(length)));
  }
}
