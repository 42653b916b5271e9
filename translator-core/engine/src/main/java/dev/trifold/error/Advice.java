package dev.trifold.error;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * A remedy or a warning: whole sentences, whose steps each interface words for itself.
 *
 * @param parts each is a {@code String} or a {@link Fix}
 */
public record Advice(List<Object> parts) {
  public static final Advice NONE = new Advice(List.of());

  /** Joins texts, steps and other advice, with nothing between them. */
  public static Advice of(Object... pieces) {
    List<Object> parts = new ArrayList<>();
    for (Object piece : pieces) {
      if (piece instanceof Advice advice) {
        parts.addAll(advice.parts);
      } else if (!"".equals(piece)) {
        parts.add(piece instanceof Fix ? piece : Text.oneLine(piece.toString()));
      }
    }
    return new Advice(List.copyOf(parts));
  }

  public static List<Advice> each(Collection<String> texts) {
    return texts.stream().map(Advice::of).toList();
  }

  public boolean isEmpty() {
    return parts.isEmpty();
  }

  /** A text for each part, on one line. A step that starts a sentence gets a capital. */
  public List<String> words(Function<Fix, String> wording) {
    List<String> words = new ArrayList<>();
    for (Object part : parts) {
      String text = part instanceof Fix step ? Text.oneLine(wording.apply(step)) : (String) part;
      boolean starts =
          part instanceof Fix && (words.isEmpty() || String.join("", words).endsWith(". "));
      words.add(starts ? Character.toUpperCase(text.charAt(0)) + text.substring(1) : text);
    }
    return words;
  }

  /** As a command prints it. */
  @Override
  public String toString() {
    return String.join("", words(Fix::command));
  }
}
