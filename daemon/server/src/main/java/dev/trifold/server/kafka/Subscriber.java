package dev.trifold.server.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.config.KafkaSettings;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.server.events.Inbox;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.storage.Location;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The consumer, on a thread that never syncs. Whenever it cannot be sure of its share of the
 * tables, it claims them all: two daemons on one table are safe, and none on a table is not.
 */
public final class Subscriber {
  private static final Logger LOG = LoggerFactory.getLogger(Subscriber.class);
  private static final Duration WAIT = Duration.ofMillis(500);
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration RECONNECT_AFTER = Duration.ofSeconds(5);
  private static final Duration LEAVE_WITHIN = Duration.ofSeconds(2);
  private static final Duration COMMIT_EVERY = Duration.ofSeconds(1);
  private static final Duration MIN_SILENCE = Duration.ofSeconds(3);
  private static final int MISSED_HEARTBEATS = 4;

  private final KafkaSettings settings;
  private final Inbox inbox;
  private final Consumer<Predicate<Location>> own;
  private final Runnable reconnected;
  private final Clock clock;
  private final Thread thread = new Thread(this::run, "trifold-kafka");
  private final CountDownLatch stopping = new CountDownLatch(1);
  private volatile @Nullable KafkaConsumer<byte[], byte[]> current;
  private volatile PartitionShare share = PartitionShare.ALL;
  private volatile Optional<ErrorRecord> problem = Optional.empty();

  /**
   * Makes a consumer that has not started.
   *
   * @param own hears which tables this daemon is to poll, whenever that changes
   * @param reconnected runs after an outage, in which writers may have failed to send their
   *     messages
   */
  public Subscriber(
      KafkaSettings settings,
      Inbox inbox,
      Consumer<Predicate<Location>> own,
      Runnable reconnected,
      Clock clock) {
    this.reconnected = reconnected;
    this.settings = settings;
    this.inbox = inbox;
    this.own = own;
    this.clock = clock;
  }

  public void start() {
    thread.setDaemon(true);
    thread.start();
  }

  /** Starts to leave the group, so that the others take over at once. */
  public void stop() {
    stopping.countDown();
    KafkaConsumer<byte[], byte[]> consumer = current;
    if (consumer != null) {
      consumer.wakeup();
    }
  }

  public void awaitStop(Duration atMost) throws InterruptedException {
    thread.join(atMost.toMillis());
  }

  public KafkaSettings settings() {
    return settings;
  }

  public Inbox inbox() {
    return inbox;
  }

  public PartitionShare share() {
    return share;
  }

  public boolean isConnected() {
    return share.partitions() > 0;
  }

  public Optional<ErrorRecord> problem() {
    return problem;
  }

  private void run() {
    while (stopping.getCount() > 0) {
      try {
        connectOnce();
        stopping.await(RECONNECT_AFTER.toMillis(), TimeUnit.MILLISECONDS);
      } catch (OutOfMemoryError e) {
        // Even the report found the heap full. The next session reports what is still wrong.
        LockSupport.parkNanos(RECONNECT_AFTER.toNanos());
      } catch (WakeupException | InterruptedException e) {
        return;
      }
    }
  }

  private void connectOnce() {
    try {
      session();
    } catch (WakeupException e) {
      throw e;
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      fallBack(KafkaErrors.of(e, settings));
    }
  }

  private void session() {
    Map<String, Object> properties = properties();
    var consumer =
        new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    current = consumer;
    try {
      new Session(consumer, silenceLimit(properties)).consume();
    } finally {
      current = null;
      consumer.close(CloseOptions.timeout(LEAVE_WITHIN));
    }
  }

  private Map<String, Object> properties() {
    Map<String, Object> properties = ClientProperties.of(settings);
    properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
    properties.putIfAbsent(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    properties.putIfAbsent(ConsumerConfig.METADATA_MAX_AGE_CONFIG, "30000");

    // With the newer protocol, the broker sets the time-outs and refuses the client's.
    if (!"consumer"
        .equalsIgnoreCase(settings.properties().get(ConsumerConfig.GROUP_PROTOCOL_CONFIG))) {
      properties.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, "15000");
      properties.putIfAbsent(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, "3000");
    }
    return properties;
  }

  private static Duration silenceLimit(Map<String, Object> properties) {
    Object heartbeat = properties.getOrDefault(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, "5000");
    long millis = MISSED_HEARTBEATS * Long.parseLong(heartbeat.toString().strip());
    return Duration.ofMillis(Math.max(millis, MIN_SILENCE.toMillis()));
  }

  private void deliver(ConsumerRecord<byte[], byte[]> message) {
    inbox.receive(
        message.value() == null ? new byte[0] : message.value(),
        name -> text(message.headers().lastHeader(name)),
        () -> "at " + message.topic() + "-" + message.partition() + " offset " + message.offset());
  }

  private static String text(@Nullable Header header) {
    return header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
  }

  private void take(PartitionShare next) {
    if (!next.equals(share)) {
      own.accept(next);
      if (problem.isPresent()) {
        reconnected.run();
      }
      share = next;
      problem = Optional.empty();
      LOG.info(
          "Kafka: reading {}, with {} of {}.",
          settings,
          next.owned().size(),
          Text.count(next.partitions(), "partition"));
    }
  }

  private void fallBack(TrifoldException error) {
    if (isConnected()) {
      own.accept(PartitionShare.ALL);
      share = PartitionShare.ALL;
    }
    if (problem.filter(old -> old.message().equals(error.problem())).isEmpty()) {
      LOG.warn("{} Until then, this daemon polls every table.", error.getMessage());
    }
    problem = Optional.of(ErrorRecord.of(error, problem, clock.instant()));
  }

  /** The life of one client. */
  private final class Session implements ConsumerRebalanceListener {
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Duration silenceLimit;
    private Optional<PartitionShare> assigned = Optional.empty();
    private Optional<Metric> answeredHeartbeats = Optional.empty();
    private Object heartbeatsSeen = 0.0;
    private long heardAt = System.nanoTime();
    private long committedAt = System.nanoTime();
    private boolean uncommitted;

    Session(KafkaConsumer<byte[], byte[]> consumer, Duration silenceLimit) {
      this.consumer = consumer;
      this.silenceLimit = silenceLimit;
    }

    void consume() {
      consumer.subscribe(settings.topics(), this);
      answeredHeartbeats =
          consumer.metrics().values().stream()
              .filter(metric -> metric.metricName().name().equals("heartbeat-total"))
              .map(Metric.class::cast)
              .findFirst();
      while (stopping.getCount() > 0) {
        ConsumerRecords<byte[], byte[]> messages = consumer.poll(WAIT);
        messages.forEach(Subscriber.this::deliver);
        uncommitted |= !messages.isEmpty();
        if (uncommitted && System.nanoTime() - committedAt > COMMIT_EVERY.toNanos()) {
          commit();
        }
        checkContact();
      }
    }

    /** Every message that was polled has marked its table by now. A lost commit only repeats it. */
    private void commit() {
      uncommitted = false;
      committedAt = System.nanoTime();
      consumer.commitAsync((offsets, error) -> uncommitted |= error != null);
    }

    /** The client hides an outage: it only goes quiet. Its count of heartbeats gives that away. */
    private void checkContact() {
      Object heartbeats = answeredHeartbeats.map(Metric::metricValue).orElse(heartbeatsSeen);
      if (!heartbeats.equals(heartbeatsSeen)) {
        heartbeatsSeen = heartbeats;
        heardAt = System.nanoTime();
      }
      if (System.nanoTime() - heardAt > silenceLimit.toNanos()) {
        fallBack(KafkaErrors.unavailable("no broker answers for the group " + settings.group()));
      } else if (assigned.filter(PartitionShare.ALL::equals).isPresent()) {
        fallBack(
            KafkaErrors.unavailable("the topic " + settings.topics().get(0) + " does not exist"));
      } else {
        assigned.ifPresent(Subscriber.this::take);
      }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> added) {
      String topic = settings.topics().get(0);
      Set<Integer> owned =
          consumer.assignment().stream()
              .filter(partition -> partition.topic().equals(topic))
              .map(TopicPartition::partition)
              .collect(Collectors.toUnmodifiableSet());
      int partitions = consumer.partitionsFor(topic, REQUEST_TIMEOUT).size();
      assigned =
          Optional.of(partitions == 0 ? PartitionShare.ALL : new PartitionShare(owned, partitions));
      heardAt = System.nanoTime();
    }

    /** The old share is kept until the new one is known. */
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> revoked) {
      if (uncommitted) {
        commit();
      }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> lost) {
      assigned = Optional.empty();
      fallBack(KafkaErrors.unavailable("this daemon lost its place in the group"));
    }
  }
}
