package dev.trifold.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The columns that a table's files or copies may hold, but that were not in the schema when those
 * were judged. It tells the schema changes that every judgement survives, such as most new columns,
 * from those after which each file must be judged again.
 *
 * <p>Targets store its {@link #text}: hashes, since a false match only costs time. For one thread.
 */
public final class LeftOutColumns {
  private static final int MAX_COLUMNS = 500;
  private static final String ANY = "*";

  private final Set<String> hashes = new TreeSet<>();

  /** From an earlier {@link #text}, or from none if it is empty. */
  public LeftOutColumns(String text) {
    if (!text.isEmpty()) {
      hashes.addAll(List.of(text.split(",")));
    }
  }

  /** Notes a column by its path in a file. */
  public void add(List<String> path) {
    hashes.add(hashOf(path));
    if (hashes.size() > MAX_COLUMNS) {
      hashes.clear();
      hashes.add(ANY);
    }
  }

  /** Notes the columns that a change drops. Returns false if each file must be judged again. */
  public boolean follow(Type.Struct before, Type.Struct after) {
    return follow(before, after, false);
  }

  /** Like {@link #follow}, for the copies of a {@link CopyLayout}, which a rename outdates too. */
  public boolean followCopies(Type.Struct before, Type.Struct after) {
    return follow(before, after, true);
  }

  private boolean follow(Type.Struct before, Type.Struct after, boolean byName) {
    if (before.equals(after)) {
      return true;
    }
    Map<List<String>, Column> earlier = new HashMap<>();
    Column.allOf(before).forEach(column -> earlier.put(column.physicalPath(), column));
    List<Column> added = new ArrayList<>();
    for (Column column : Column.allOf(after)) {
      Column old = earlier.remove(column.physicalPath());
      if (old == null) {
        added.add(column);
      } else if (!isAlike(old.field(), column.field())
          || (byName && !old.field().name().equals(column.field().name()))) {
        return false;
      }
    }
    for (Column dropped : earlier.values()) {
      // It may be the last field of its struct that some file has.
      if (dropped.path().size() > 1
          && dropped.field().reading().goesOnlyById()
          && !earlier.containsKey(dropped.physicalPath().subList(0, dropped.path().size() - 1))) {
        return false;
      }
      add(dropped.physicalPath());
      if (byName) {
        add(pathInCopy(dropped));
      }
    }
    return added.stream()
        .noneMatch(
            column ->
                column.field().reading().initialDefault().isPresent()
                    || mayHold(column.physicalPath())
                    || (byName && mayHold(pathInCopy(column))));
  }

  public String text() {
    return hashes.contains(ANY) ? ANY : String.join(",", hashes);
  }

  private boolean mayHold(List<String> path) {
    return hashes.contains(ANY) || hashes.contains(hashOf(path));
  }

  private static boolean isAlike(Type.Field old, Type.Field now) {
    return old.id().equals(now.id())
        && old.reading().equals(now.reading())
        && (old.type().children().isEmpty()
            ? inCopy(old.type()).equals(inCopy(now.type()))
            : old.type().getClass() == now.type().getClass());
  }

  private static Type inCopy(Type type) {
    return type == Type.Simple.BYTE || type == Type.Simple.SHORT ? Type.Simple.INT : type;
  }

  private static List<String> pathInCopy(Column column) {
    return column.path().stream().map(Type.Field::name).toList();
  }

  private static String hashOf(List<String> path) {
    return Integer.toHexString(
        (int) Fingerprint.of(String.join(".", path).toLowerCase(Locale.ROOT)).low());
  }
}
