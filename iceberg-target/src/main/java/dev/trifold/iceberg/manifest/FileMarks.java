package dev.trifold.iceberg.manifest;

import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.model.Hazard;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What all data files of a manifest have in common, as letters in its name. Files with other marks
 * never share a manifest, so a manifest list alone tells exactly what a snapshot's files have.
 */
public final class FileMarks {
  /** The file is one of our copies. */
  private static final char COPY = 'c';

  /** They are stored, so a letter never changes its meaning. */
  private static final SortedMap<Character, Hazard.Kind> HAZARDS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry('d', Hazard.Kind.ABSENT_DOUBLE_PARTITION),
              Map.entry('e', Hazard.Kind.MISSING_INNER_IDS),
              Map.entry('f', Hazard.Kind.NARROWER_FLOAT),
              Map.entry('i', Hazard.Kind.NO_FIELD_IDS),
              Map.entry('n', Hazard.Kind.NULL_ARRAY_OF_STRUCTS),
              Map.entry('p', Hazard.Kind.ABSENT_PARTITION),
              Map.entry('s', Hazard.Kind.SHREDDED_VARIANT),
              Map.entry('t', Hazard.Kind.DISTANT_INT96),
              Map.entry('u', Hazard.Kind.UNREAD_FOOTER),
              Map.entry('v', Hazard.Kind.ARROW_VIEW),
              Map.entry('x', Hazard.Kind.UNKNOWN_FIELD_ID),
              Map.entry('z', Hazard.Kind.ABSENT_ZERO_PARTITION)));

  /** Of a snapshot from before there were marks: nothing is known of its files. */
  private static final String UNKNOWN = "dpuz";

  private static final Map<Hazard.Kind, Character> LETTERS = new EnumMap<>(Hazard.Kind.class);

  static {
    HAZARDS.forEach((letter, kind) -> LETTERS.put(kind, letter));
  }

  private FileMarks() {}

  public static String of(List<Hazard> hazards, boolean isCopy) {
    int letters = isCopy ? bitOf(COPY) : 0;
    for (Hazard hazard : hazards) {
      Character letter = LETTERS.get(hazard.kind());
      letters |= letter == null ? 0 : bitOf(letter);
    }
    return textOf(letters);
  }

  public static String union(Stream<String> marks) {
    return textOf(
        marks
            .flatMapToInt(String::chars)
            .map(letter -> bitOf((char) letter))
            .reduce(0, (a, b) -> a | b));
  }

  public static Set<Hazard.Kind> hazardsOf(SnapshotRecord snapshot) {
    return hazardsIn(snapshot.summary().path(SnapshotRecord.MARKS).asText(UNKNOWN));
  }

  public static Set<Hazard.Kind> hazardsIn(String marks) {
    Set<Hazard.Kind> kinds = EnumSet.noneOf(Hazard.Kind.class);
    HAZARDS.forEach(
        (letter, kind) -> {
          if (marks.indexOf(letter) >= 0) {
            kinds.add(kind);
          }
        });
    return kinds;
  }

  public static boolean hasCopies(String marks) {
    return marks.indexOf(COPY) >= 0;
  }

  private static int bitOf(char letter) {
    return 1 << (letter - 'a');
  }

  private static String textOf(int letters) {
    var text = new StringBuilder(Integer.bitCount(letters));
    for (int left = letters; left != 0; left &= left - 1) {
      text.append((char) ('a' + Integer.numberOfTrailingZeros(left)));
    }
    return text.toString();
  }
}
