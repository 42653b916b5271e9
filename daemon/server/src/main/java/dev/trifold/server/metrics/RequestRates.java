package dev.trifold.server.metrics;

import dev.trifold.storage.InterceptedStorage.Call;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The storage calls of the last ten minutes, as a rate an hour. Safe for many threads. */
public final class RequestRates {
  private static final Duration SLOT = Duration.ofSeconds(10);
  private static final Duration WINDOW = Duration.ofMinutes(10);

  /** The kinds by which object stores price requests. */
  public enum Kind {
    LIST,
    GET,
    PUT,
    DELETE;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    static Kind of(Call call) {
      return switch (call) {
        case LIST -> LIST;
        case READ, STAT -> GET;
        case WRITE, CREATE, REPLACE -> PUT;
        case DELETE -> DELETE;
      };
    }
  }

  private record Slot(Instant start, Map<Kind, Long> calls) {}

  private final Clock clock;
  private final Instant started;
  private final Deque<Slot> slots = new ArrayDeque<>();

  public RequestRates(Clock clock) {
    this.clock = clock;
    this.started = clock.instant();
  }

  public synchronized void count(Call call) {
    Instant now = clock.instant();
    if (slots.isEmpty() || !now.isBefore(slots.getLast().start().plus(SLOT))) {
      forgetBefore(now.minus(WINDOW));
      slots.add(new Slot(now, new EnumMap<>(Kind.class)));
    }
    slots.getLast().calls().merge(Kind.of(call), 1L, Long::sum);
  }

  public synchronized long perHour(Kind kind) {
    Instant now = clock.instant();
    forgetBefore(now.minus(WINDOW));
    long calls = slots.stream().mapToLong(slot -> slot.calls().getOrDefault(kind, 0L)).sum();
    Duration running = Collections.max(List.of(SLOT, Duration.between(started, now)));
    return calls
        * Duration.ofHours(1).toMillis()
        / Collections.min(List.of(WINDOW, running)).toMillis();
  }

  private void forgetBefore(Instant time) {
    while (!slots.isEmpty() && slots.getFirst().start().isBefore(time)) {
      slots.removeFirst();
    }
  }
}
