package dev.trifold.error;

import java.util.Collection;
import java.util.HexFormat;
import java.util.List;

/** Keeps users' text from breaking the line that it is printed in. */
public final class Text {
  private Text() {}

  /** Spells out line breaks and other control characters, terminal escapes included. */
  public static String oneLine(String text) {
    var line = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n') {
        line.append("\\n");
      } else if (Character.isISOControl(c) || c == 0x2028 || c == 0x2029) {
        line.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        line.append(c);
      }
    }
    return line.toString();
  }

  /** A number with its noun: "1 file", "3 files". */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** A noun with the first few names: "column a", "columns a, b, c, d, e and 2 more". */
  public static String naming(String noun, Collection<String> names) {
    List<String> shown = names.stream().limit(5).toList();
    int more = names.size() - shown.size();
    return noun
        + (names.size() == 1 ? " " : "s ")
        + String.join(", ", shown)
        + (more > 0 ? " and " + more + " more" : "");
  }

  /** As a POSIX shell must be given it, for a command that a message prints. */
  public static String shellWord(String text) {
    return text.matches("[\\w/:.@+=,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** The start of a library's message, or else the name of its error. */
  public static String reasonOf(Exception e) {
    String message = e.getMessage();
    String line =
        message == null ? e.getClass().getSimpleName() : message.lines().findFirst().orElse("");
    return line.substring(0, Math.min(line.length(), 160));
  }
}
