package dev.trifold.sync;

import dev.trifold.error.Advice;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The warnings of one sync, each once, in the order in which they came. */
final class Warnings {
  private final Map<String, Advice> all = new LinkedHashMap<>();

  void add(String warning) {
    add(Advice.of(warning));
  }

  void add(Advice warning) {
    all.putIfAbsent(warning.toString(), warning);
  }

  void addAll(Collection<String> warnings) {
    warnings.forEach(this::add);
  }

  List<Advice> toList() {
    return List.copyOf(all.values());
  }
}
