package dev.trifold.delta.log;

import dev.trifold.error.TrifoldException;

/**
 * What a target stores for us, so that the next sync reads only the new commits. Its text is {@code
 * 2|recent|definition}, where 2 is the format's version. Format 1 had two fields about one commit
 * in place of the recent ones, and so vouches for none.
 *
 * @param definition see {@code ProtocolAndMetadata#textOf}
 */
public record Bookmark(RecentCommits recent, String definition) {
  private static final String FORMAT = "2";

  public static Bookmark parse(String text) {
    int start = startOfDefinition(text);
    return new Bookmark(
        text.startsWith(FORMAT)
            ? RecentCommits.parse(text.substring(FORMAT.length() + 1, start - 1))
            : RecentCommits.NONE,
        text.substring(start));
  }

  /** Cheaper than {@link #parse}. */
  public static String definitionIn(String text) {
    return text.substring(startOfDefinition(text));
  }

  public String text() {
    return FORMAT + "|" + recent.text() + "|" + definition;
  }

  private static int startOfDefinition(String text) {
    int start = 0;
    for (int left = text.startsWith(FORMAT + "|") ? 2 : text.startsWith("1|") ? 3 : 0;
        left > 0;
        left--) {
      start = text.indexOf('|', start) + 1;
      left = start == 0 ? 0 : left;
    }
    if (start == 0) {
      throw TrifoldException.newerPosition();
    }
    return start;
  }
}
