package dev.trifold.cli;

import dev.trifold.plugins.Plugins;
import dev.trifold.readers.Reader;
import dev.trifold.spi.Rewrite;
import java.util.Iterator;
import java.util.stream.Stream;

/** The values that the shell offers for a flag. */
final class Completions {
  private Completions() {}

  static final class OfTo implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Plugins.BUILT_IN.targetNames().iterator();
    }
  }

  static final class OfRewrite implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Rewrite.values()).map(Rewrite::label).iterator();
    }
  }

  /** Of {@code --readers}. */
  static final class OfReaders implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Reader.values()).map(Reader::label).iterator();
    }
  }
}
