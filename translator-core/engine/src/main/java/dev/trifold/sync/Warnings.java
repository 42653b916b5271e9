package dev.trifold.sync;

import dev.trifold.error.Advice;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The warnings of one sync, each once, in the order in which they came. */
final class Warnings {
  private final Set<Advice> all = new LinkedHashSet<>();

  void add(String warning) {
    add(Advice.of(warning));
  }

  void add(Advice warning) {
    all.add(warning);
  }

  void addAll(Collection<String> warnings) {
    warnings.forEach(this::add);
  }

  List<Advice> toList() {
    return List.copyOf(all);
  }
}
