package dev.trifold.delta.writer;

import dev.trifold.delta.writer.DeltaLayout.Mapping;
import dev.trifold.model.Column;
import dev.trifold.model.DataFile;
import dev.trifold.model.Hazard;
import dev.trifold.model.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What the live files call the columns of a source that goes by field ids. It finds the plainest
 * layout in which Delta's readers take each column from each file, and no other in its place.
 */
final class NameCensus {
  private static final int ROOT = -1;
  private static final int DROPPED = -2;

  /** Most readers ignore letter case. */
  private record Slot(int parent, String name) {
    Slot {
      name = name.toLowerCase(Locale.ROOT);
    }
  }

  /** A layout, with the columns that only their ids can find. */
  private record Verdict(DeltaLayout layout, List<Column> mixed) {}

  private final Type.Struct schema;
  private final Map<Integer, Set<String>> namesOfField = new HashMap<>();
  private final Map<Slot, Set<Integer>> fieldsInSlot = new HashMap<>();
  private boolean allHaveIds = true;
  private Map<List<String>, OptionalInt> lastNames = Map.of();

  NameCensus(Type.Struct schema) {
    this.schema = schema;
  }

  /** Empty for a source that goes by names. Files of one write share the very map. */
  static Map<List<String>, OptionalInt> namesIn(DataFile file) {
    for (Hazard hazard : file.hazards()) {
      if (hazard.kind() == Hazard.Kind.STORED_NAMES) {
        return hazard.fieldIds();
      }
    }
    return Map.of();
  }

  @SuppressWarnings("ReferenceEquality") // See namesIn.
  void note(DataFile file) {
    Map<List<String>, OptionalInt> names = namesIn(file);
    if (names == lastNames) {
      return;
    }
    lastNames = names;
    allHaveIds &=
        file.hazards().stream().noneMatch(hazard -> hazard.kind() == Hazard.Kind.NO_FIELD_IDS);
    names.forEach(
        (path, id) -> {
          String name = path.get(path.size() - 1);
          int parent =
              names
                  .getOrDefault(path.subList(0, path.size() - 1), OptionalInt.empty())
                  .orElse(ROOT);
          fieldsInSlot
              .computeIfAbsent(new Slot(parent, name), slot -> new HashSet<>())
              .add(id.orElse(DROPPED));
          id.ifPresent(
              field -> namesOfField.computeIfAbsent(field, any -> new HashSet<>()).add(name));
        });
  }

  /** Whether every file that was noted is read right in a layout. */
  boolean fits(DeltaLayout layout, Predicate<Column> mayGoById) {
    for (Column column : Column.allOf(layout.apply(schema))) {
      int id = column.field().id().orElse(ROOT);
      String physical = column.field().physicalName();
      boolean byId =
          layout.mapping() == Mapping.ID
              && physical.equals(DeltaLayout.absentName(id))
              && mayGoById.test(column);
      if (!isOnlyHolder(column, physical)
          || !(byId || Set.of(physical).containsAll(namesOf(column)))) {
        return false;
      }
    }
    return allHaveIds || layout.mapping() != Mapping.ID;
  }

  /** Empty if there is none without copies. */
  Optional<DeltaLayout> plainest(boolean partitioned, Predicate<Column> mayGoById) {
    return Optional.of(verdict(partitioned).layout()).filter(layout -> fits(layout, mayGoById));
  }

  /** The columns that the files do not hold under one name of their own. */
  List<String> mixed() {
    return verdict(false).mixed().stream().map(Column::name).toList();
  }

  private Verdict verdict(boolean partitioned) {
    Map<Integer, String> physical = new HashMap<>();
    List<Column> mixed = new ArrayList<>();
    for (Column column : Column.allOf(schema)) {
      Type.Field field = column.field();
      Set<String> stored = namesOf(column);
      String name = stored.isEmpty() ? DeltaLayout.plainName(field) : stored.iterator().next();
      if (stored.size() > 1 || !isOnlyHolder(column, name)) {
        name = DeltaLayout.absentName(field.id().orElseThrow());
        if (!stored.isEmpty()) {
          mixed.add(column);
        }
      }
      if (!name.equals(field.name()) || !name.equals(DeltaLayout.plainName(field))) {
        physical.put(field.id().orElseThrow(), name);
      }
    }
    Mapping mapping =
        !mixed.isEmpty() ? Mapping.ID : physical.isEmpty() ? Mapping.NONE : Mapping.NAME;
    return new Verdict(new DeltaLayout(mapping, physical, partitioned), mixed);
  }

  private Set<String> namesOf(Column column) {
    return namesOfField.getOrDefault(column.field().id().orElse(ROOT), Set.of());
  }

  private boolean isOnlyHolder(Column column, String name) {
    List<Type.Field> path = column.path();
    int parent = path.size() == 1 ? ROOT : path.get(path.size() - 2).id().orElse(ROOT);
    return Set.of(column.field().id().orElse(ROOT))
        .containsAll(fieldsInSlot.getOrDefault(new Slot(parent, name), Set.of()));
  }
}
