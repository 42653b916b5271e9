package dev.trifold.model;

import dev.trifold.model.Type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A field together with the way to it.
 *
 * @param path the fields from the top-level column down to this one
 */
public record Column(List<Field> path) {
  public Column {
    path = List.copyOf(path);
  }

  /** Every field at every depth, parents first. */
  public static List<Column> allOf(Type.Struct schema) {
    List<Column> columns = new ArrayList<>();
    gather(schema, new ArrayList<>(), false, columns);
    return columns;
  }

  /**
   * The primitive fields outside arrays and maps, in schema order. Only these can have statistics.
   */
  public static List<Column> leavesOf(Type.Struct schema) {
    List<Column> columns = new ArrayList<>();
    gather(schema, new ArrayList<>(), true, columns);
    return columns;
  }

  public Field field() {
    return path.get(path.size() - 1);
  }

  public Type type() {
    return field().type();
  }

  /** The dotted name, for messages. */
  public String name() {
    return path.stream().map(Field::name).collect(Collectors.joining("."));
  }

  public List<String> physicalPath() {
    return path.stream().map(Field::physicalName).toList();
  }

  private static void gather(Type type, List<Field> path, boolean leavesOnly, List<Column> into) {
    for (Field field : type.children()) {
      path.add(field);
      if (!leavesOnly
          || field.type() instanceof Type.Simple
          || field.type() instanceof Type.Decimal) {
        into.add(new Column(path));
      }
      if (!leavesOnly || field.type() instanceof Type.Struct) {
        gather(field.type(), path, leavesOnly, into);
      }
      path.remove(path.size() - 1);
    }
  }
}
