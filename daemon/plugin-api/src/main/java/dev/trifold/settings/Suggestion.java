package dev.trifold.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Guesses which known word a mistyped one stands for. */
final class Suggestion {
  private static final int MAX_WORD_LENGTH = 64;

  private Suggestion() {}

  /** A sentence that names the nearest word, or all of them if none is near. */
  static String among(String typed, Collection<String> known) {
    String word =
        typed.substring(0, Math.min(typed.length(), MAX_WORD_LENGTH)).toLowerCase(Locale.ROOT);
    List<String> sorted = known.stream().sorted().toList();
    return sorted.stream()
        .min(Comparator.comparingInt(candidate -> distance(word, candidate)))
        .filter(nearest -> distance(word, nearest) <= Math.max(1, (nearest.length() + 1) / 3))
        .or(() -> sorted.stream().filter(other -> sharesStart(word, other)).findFirst())
        .map(nearest -> "Did you mean " + nearest + "?")
        .orElse(
            known.isEmpty()
                ? "None is defined."
                : "Choose from " + String.join(", ", sorted) + ".");
  }

  private static boolean sharesStart(String word, String candidate) {
    return Math.min(word.length(), candidate.length()) >= 4
        && (word.startsWith(candidate) || candidate.startsWith(word));
  }

  /** Edits between two words, where swapping neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int best = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        best = Math.min(best, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          best = Math.min(best, edits[i - 2][j - 2] + 1);
        }
        edits[i][j] = best;
      }
    }
    return edits[a.length()][b.length()];
  }
}
