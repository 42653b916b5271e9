package dev.trifold.server.schedule;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.LongStream;

/** A table's recent runs and lag. */
public final class RunHistory {
  public static final int RUNS = 20;
  public static final int SAMPLES = 60;
  public static final Duration SAMPLE_EVERY = Duration.ofSeconds(10);

  private final Deque<RunRecord> runs = new ArrayDeque<>(0);
  private final long[] lagMillis = new long[SAMPLES];

  private long samples;
  private long peakMillis;

  synchronized void add(RunRecord run) {
    if (runs.size() == RUNS) {
      runs.removeLast();
    }
    runs.addFirst(run);
  }

  /** Notes a lag that may be over before the next sample. */
  synchronized void sawLag(Duration lag) {
    peakMillis = Math.max(peakMillis, lag.toMillis());
  }

  synchronized void sample(Duration lagNow) {
    sawLag(lagNow);
    lagMillis[(int) (samples++ % SAMPLES)] = peakMillis;
    peakMillis = 0;
  }

  /** Newest first. */
  public synchronized List<RunRecord> runs() {
    return List.copyOf(runs);
  }

  /** The greatest lag of each sampling period, oldest first. */
  public synchronized List<Duration> lags() {
    return LongStream.range(Math.max(0, samples - SAMPLES), samples)
        .mapToObj(sample -> Duration.ofMillis(lagMillis[(int) (sample % SAMPLES)]))
        .toList();
  }
}
