package dev.trifold.cli;

import java.util.Iterator;

/** The values that the shell offers for a flag. */
final class Completions {
  private Completions() {}

  static final class OfTo implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return BuiltInPlugins.ALL.targetNames().iterator();
    }
  }
}
