package dev.trifold.input;

import dev.trifold.readers.Reader;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The value of {@code --readers}, and of the key {@code readers}. */
public final class ReadersInput {
  private ReadersInput() {}

  /** Takes a list, or names with commas between them, in any letter case. */
  public static Set<Reader> parse(ConfigNode typed) {
    List<String> labels = Stream.of(Reader.values()).map(Reader::label).toList();
    if (typed.words().isEmpty()) {
      throw typed.error("No reader is named.", "Choose from " + String.join(", ", labels) + ".");
    }
    return typed.words().stream()
        .map(word -> Reader.labelled(word.oneOf(labels)).orElseThrow())
        .collect(Collectors.toUnmodifiableSet());
  }
}
