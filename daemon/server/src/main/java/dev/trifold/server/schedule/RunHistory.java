package dev.trifold.server.schedule;

import dev.trifold.sync.Copied;
import dev.trifold.sync.SyncResult;
import java.nio.LongBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/** A table's recent runs and lag, in arrays of numbers, since a lake has many thousand tables. */
public final class RunHistory {
  public static final int RUNS = 20;
  public static final int SAMPLES = 60;
  public static final Duration SAMPLE_EVERY = Duration.ofSeconds(10);

  private static final int NUMBERS_OF_A_RUN = 8;

  /** The part of a run that is no number. Equal ones are held once. */
  private record RunLabels(
      String target,
      Trigger trigger,
      SyncResult.Status status,
      Optional<ErrorRecord> error,
      Optional<ErrorRecord> catalogError) {}

  private final long[] numbers = new long[RUNS * NUMBERS_OF_A_RUN];
  private final RunLabels[] labels = new RunLabels[RUNS];
  private final long[] lagMillis = new long[SAMPLES];
  private long runs;
  private long samples;
  private long peakMillis;

  synchronized void add(RunRecord run) {
    var fresh =
        new RunLabels(run.target(), run.trigger(), run.status(), run.error(), run.catalogError());
    int slot = (int) (runs % RUNS);
    labels[slot] = Arrays.stream(labels).filter(fresh::equals).findAny().orElse(fresh);
    LongBuffer.wrap(numbers, slot * NUMBERS_OF_A_RUN, NUMBERS_OF_A_RUN)
        .put(run.finished().toEpochMilli())
        .put(run.version().orElse(-1))
        .put(run.commits())
        .put(run.filesAdded())
        .put(run.filesRemoved())
        .put(run.copied().files())
        .put(run.copied().bytes())
        .put(run.took().toMillis());
    runs++;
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

  /** Newest first, with times to the millisecond. */
  public synchronized List<RunRecord> runs() {
    return LongStream.rangeClosed(1, Math.min(runs, RUNS))
        .mapToObj(age -> runAt((int) ((runs - age) % RUNS)))
        .toList();
  }

  /** The greatest lag of each sampling period, oldest first. */
  public synchronized List<Duration> lags() {
    return LongStream.range(Math.max(0, samples - SAMPLES), samples)
        .mapToObj(sample -> Duration.ofMillis(lagMillis[(int) (sample % SAMPLES)]))
        .toList();
  }

  private RunRecord runAt(int slot) {
    RunLabels run = labels[slot];
    LongBuffer stored = LongBuffer.wrap(numbers, slot * NUMBERS_OF_A_RUN, NUMBERS_OF_A_RUN);
    Instant finished = Instant.ofEpochMilli(stored.get());
    long version = stored.get();
    return new RunRecord(
        finished,
        run.target(),
        run.trigger(),
        run.status(),
        version < 0 ? OptionalLong.empty() : OptionalLong.of(version),
        stored.get(),
        stored.get(),
        stored.get(),
        new Copied(stored.get(), stored.get()),
        Duration.ofMillis(stored.get()),
        run.error(),
        run.catalogError());
  }
}
