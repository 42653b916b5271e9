package dev.trifold.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Counts what simulations met, so that a run which met nothing cannot pass. Safe for many threads.
 */
final class Tally {
  private final Map<Subject, SortedMap<String, Long>> counts = new TreeMap<>();

  synchronized void add(Subject subject, List<Event> trace) {
    SortedMap<String, Long> met = counts.computeIfAbsent(subject, key -> new TreeMap<>());
    met.merge("seeds", 1L, Long::sum);
    trace.forEach(event -> met.merge(kindOf(event), 1L, Long::sum));
  }

  synchronized void assertEveryKindOfTroubleWasMet() {
    for (Subject subject : Subject.values()) {
      assertThat(counts.get(subject))
          .containsKeys(
              "ERROR_BEFORE",
              "ERROR_AFTER",
              "LATE_EFFECT",
              "CRASH",
              "PAUSE",
              "lost races",
              "WITHDRAWN",
              "Delta VACUUM",
              "clean-ups",
              "Delta RESTORE",
              "Delta REPLACE",
              "Delta cleans the log");
    }
    assertThat(counts.get(Subject.HUDI)).containsKey("REFUSED");
  }

  @Override
  public synchronized String toString() {
    return counts.entrySet().stream().map(Object::toString).collect(Collectors.joining("\n"));
  }

  private static String kindOf(Event event) {
    if (event.actor().equals("writer")) {
      return "Delta " + event.action();
    }
    if (event.action().equals("CREATE false")) {
      return "lost races";
    }
    boolean deletesCommits =
        event.action().equals("DELETE true")
            && (event.detail().contains(".json") || event.detail().contains("commit"));
    return deletesCommits ? "clean-ups" : event.action().split(" ")[0];
  }
}
