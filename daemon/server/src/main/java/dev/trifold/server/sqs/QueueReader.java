package dev.trifold.server.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.config.SqsSettings;
import dev.trifold.error.TrifoldException;
import dev.trifold.server.events.Inbox;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.sqs.QueueClient.Delivery;
import dev.trifold.settings.Settings;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the queue, on a thread that never syncs. A message is deleted once it has marked its table,
 * whatever it holds, so none can stall the queue.
 */
public final class QueueReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QueueReader.class);
  private static final Duration RECONNECT_AFTER = Duration.ofSeconds(5);

  private final SqsSettings settings;
  private final Settings aws;
  private final Inbox inbox;
  private final Runnable reconnected;
  private final Clock clock;
  private final Thread thread = new Thread(this::run, "trifold-sqs");
  private volatile @Nullable QueueClient client;
  private volatile boolean closed;
  private volatile boolean connected;
  private volatile Optional<ErrorRecord> outage = Optional.empty();
  private volatile Optional<ErrorRecord> undeleted = Optional.empty();

  /**
   * Makes a reader that has not started.
   *
   * @param aws holds the role to assume, and a region for a URL that names none
   * @param reconnected runs after an outage, in which messages may have been lost
   */
  public QueueReader(
      SqsSettings settings, Settings aws, Inbox inbox, Runnable reconnected, Clock clock) {
    this.settings = settings;
    this.aws = aws;
    this.inbox = inbox;
    this.reconnected = reconnected;
    this.clock = clock;
  }

  public void start() {
    thread.setDaemon(true);
    thread.start();
  }

  public SqsSettings settings() {
    return settings;
  }

  public Inbox inbox() {
    return inbox;
  }

  /** Whether the last read of the queue got through. */
  public boolean isConnected() {
    return connected;
  }

  public Optional<ErrorRecord> problem() {
    return outage.or(() -> undeleted);
  }

  /** Does not wait. SQS delivers again whatever was received and not yet deleted. */
  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    closeClient();
  }

  private void run() {
    while (!closed) {
      try {
        readOrPause();
      } catch (OutOfMemoryError e) {
        // Even the report found the heap full. The next read reports what is still wrong.
        LockSupport.parkNanos(RECONNECT_AFTER.toNanos());
      }
    }
    closeClient();
  }

  private void readOrPause() {
    try {
      read(openClient());
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      connected = false;
      outage = report(e, outage, "Until then, commits are found by polling.");
      LockSupport.parkNanos(RECONNECT_AFTER.toNanos());
    }
  }

  private void read(QueueClient queue) {
    // On a quiet queue, a long wait would hide for that long that the outage is over.
    List<Delivery> batch = queue.receive(connected ? QueueClient.MAX_WAIT : Duration.ZERO);
    if (!connected) {
      if (outage.isPresent()) {
        reconnected.run();
      }
      outage = Optional.empty();
      connected = true;
      LOG.info("SQS: reading {}.", settings.queueUrl());
    }
    for (Delivery message : batch) {
      inbox.receive(
          message.body().getBytes(UTF_8),
          header -> "",
          () -> message.id() + " of the queue " + settings.name());
    }
    if (!batch.isEmpty()) {
      delete(queue, batch);
    }
  }

  /** A failure is no outage. If it were, each message would have every table polled. */
  private void delete(QueueClient queue, List<Delivery> batch) {
    try {
      queue.delete(batch);
      undeleted = Optional.empty();
    } catch (TrifoldException e) {
      undeleted = report(e, undeleted, "Until then, messages are repeated.");
    }
  }

  private Optional<ErrorRecord> report(
      Throwable thrown, Optional<ErrorRecord> before, String effect) {
    ErrorRecord problem = ErrorRecord.of(TrifoldException.of(thrown), before, clock.instant());
    if (!closed && before.filter(old -> old.code().equals(problem.code())).isEmpty()) {
      LOG.warn("{} {}", problem.text(), effect);
    }
    return Optional.of(problem);
  }

  /** Made on this thread, since finding the region can take a call. */
  private QueueClient openClient() {
    QueueClient open = client;
    if (open == null) {
      open = new QueueClient(settings, aws);
      client = open;
    }
    return open;
  }

  private synchronized void closeClient() {
    QueueClient open = client;
    client = null;
    if (open != null) {
      open.close();
    }
  }
}
