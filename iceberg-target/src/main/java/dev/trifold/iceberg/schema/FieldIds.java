package dev.trifold.iceberg.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.model.Column;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each field its Iceberg id, and so makes up the name mapping by which readers find fields in
 * files that carry no ids.
 *
 * <p>An id belongs to one physical path for as long as the history lasts. Dropped fields stay
 * mapped, or time travel would read nulls; logical names never are, or dropped data would return.
 */
public final class FieldIds {
  /**
   * Elements, keys and values that Delta gives no id are numbered from here, clear of those that it
   * does.
   */
  private static final int FIRST_INNER_ID = 1_000_001;

  /**
   * Columns that files hold but no schema has shown are numbered from here. No snapshot knows such
   * an id, so the column gets a true one if it ever enters the schema.
   */
  private static final int FIRST_HIDDEN_ID = 1_000_000_001;

  /** Every commit parses the mapping, so it stops growing by hidden columns here. */
  private static final int MAX_HIDDEN_IDS = 50_000;

  private final Map<List<String>, Integer> idsByPath = new LinkedHashMap<>();
  private final Set<String> dottedNames = new HashSet<>();
  private final Set<Integer> taken = new HashSet<>();
  private int nextFieldId = 1;
  private int nextInnerId = FIRST_INNER_ID;
  private int nextHiddenId = FIRST_HIDDEN_ID;
  private boolean changed;

  /** Starts from an earlier name mapping, or from none if the text is empty. */
  public FieldIds(String nameMapping) {
    if (!nameMapping.isEmpty()) {
      read(IcebergJson.parse(nameMapping), List.of());
    }
    changed = false;
  }

  /**
   * Gives ids to a schema's new fields. Without column mapping they are numbered as Delta would
   * number them, so that switching it on later usually keeps the history.
   *
   * @return why the schema cannot share a history with the earlier ones, if so
   */
  Optional<String> admit(Type.Struct schema) {
    List<Column> columns = Column.allOf(schema);
    for (Column column : columns) {
      if (column.field().id().isPresent()) {
        int id = column.field().id().getAsInt();
        Integer known = shownId(column.physicalPath());
        if (known == null ? taken.contains(id) : known != id) {
          return Optional.of(
              "Delta gave column "
                  + column.name()
                  + " an id that "
                  + (known == null ? "another column had" : "is not the one it had"));
        }
        put(column.physicalPath(), id);
      }
    }
    for (Column column : columns) {
      List<Field> path = column.path();
      if (shownId(column.physicalPath()) == null) {
        boolean inner =
            path.size() > 1 && !(path.get(path.size() - 2).type() instanceof Type.Struct);
        put(column.physicalPath(), inner ? nextInnerId : nextFieldId);
      }
    }
    return Optional.empty();
  }

  /**
   * Maps a column that files hold but no schema shows, as if it had been dropped. On a file with a
   * column that the mapping lacks, PyIceberg throws, and DuckDB reads all later columns as null.
   */
  public void admitHidden(Collection<List<String>> paths) {
    for (List<String> path : paths) {
      if (!idsByPath.containsKey(path)) {
        put(path, nextHiddenId);
      }
    }
  }

  /** False if the mapping is full, or a path spells the dotted name of another. */
  boolean canHide(Collection<List<String>> paths) {
    Set<String> added = new HashSet<>();
    for (List<String> path : paths) {
      if (!idsByPath.containsKey(path)) {
        String dotted = String.join(".", path);
        if (dottedNames.contains(dotted) || !added.add(dotted)) {
          return false;
        }
      }
    }
    return added.isEmpty() || nextHiddenId - FIRST_HIDDEN_ID + added.size() <= MAX_HIDDEN_IDS;
  }

  /** Whether the mapping is no longer the text that this started from. */
  boolean hasChanged() {
    return changed;
  }

  private @Nullable Integer shownId(List<String> path) {
    Integer id = idsByPath.get(path);
    return id != null && id < FIRST_HIDDEN_ID ? id : null;
  }

  public int of(List<String> physicalPath) {
    return requireNonNull(idsByPath.get(physicalPath));
  }

  /** Whether readers who go by a file's own field ids find the columns that its names mean. */
  Optional<String> firstOtherId(Map<List<String>, OptionalInt> inFile) {
    for (var field : inFile.entrySet()) {
      Integer ours = shownId(field.getKey());
      if (ours == null || !field.getValue().equals(OptionalInt.of(ours))) {
        return Optional.of(String.join(".", field.getKey()));
      }
    }
    return Optional.empty();
  }

  /** Readers index a mapping by dotted names, and throw if two paths spell the same one. */
  Optional<String> ambiguousName() {
    Set<String> dotted = new HashSet<>();
    return idsByPath.keySet().stream()
        .map(path -> String.join(".", path))
        .filter(name -> !dotted.add(name))
        .findFirst();
  }

  int highest() {
    return Collections.max(taken);
  }

  /** Every physical path that has an id, with siblings in the order in which they got theirs. */
  Set<List<String>> paths() {
    return Collections.unmodifiableSet(idsByPath.keySet());
  }

  public static List<String> below(List<String> parent, Field field) {
    List<String> path = new ArrayList<>(parent);
    path.add(field.physicalName());
    return path;
  }

  private void read(JsonNode fields, List<String> parent) {
    for (JsonNode field : fields) {
      List<String> path = new ArrayList<>(parent);
      path.add(field.path("names").path(0).asText());
      put(path, field.path("field-id").asInt());
      read(field.path("fields"), path);
    }
  }

  private void put(List<String> path, int id) {
    changed |= !Integer.valueOf(id).equals(idsByPath.put(path, id));
    dottedNames.add(String.join(".", path));
    if (id >= FIRST_HIDDEN_ID) {
      nextHiddenId = Math.max(nextHiddenId, id + 1);
      return;
    }
    taken.add(id);
    if (id < FIRST_INNER_ID) {
      nextFieldId = Math.max(nextFieldId, id + 1);
    } else {
      nextInnerId = Math.max(nextInnerId, id + 1);
    }
  }
}
