package dev.trifold.readers;

import dev.trifold.model.Column;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import java.util.List;
import java.util.Set;

/** The columns that a reader's fault can concern. */
enum ColumnKind {
  /** The fault is about the table, and names no column. */
  NONE,
  PARTITION,
  /** Of a type that has a zero. */
  SCALAR_PARTITION,
  DOUBLE_PARTITION,
  DECIMAL_PARTITION,
  /** An array's element, or a map's key or value. */
  MEMBER,
  /** A member, but for a struct of primitive fields. */
  BARE_MEMBER,
  ARRAY_OF_STRUCTS,
  MAP,

  TIMESTAMP,
  TIMESTAMP_NTZ,
  DOUBLE,
  VARIANT,
  BYTE_OR_SHORT,
  WIDENED,
  RENAMED,
  /** It has the name of one of the metadata columns of Spark's Iceberg reader. */
  RESERVED_NAME;

  private static final Set<String> RESERVED_NAMES =
      Set.of(
          "_file",
          "_pos",
          "_deleted",
          "_spec_id",
          "_partition",
          "_row_id",
          "_last_updated_sequence_number");

  /** The names to show: of a member, that of its top-level column. */
  List<String> in(TableState state, List<Column> columns) {
    return columns.stream()
        .filter(column -> includes(column, state))
        .map(column -> isMember(column) ? column.path().get(0).name() : column.name())
        .distinct()
        .toList();
  }

  private boolean includes(Column column, TableState state) {
    Type type = column.type();
    return switch (this) {
      case NONE -> false;
      case PARTITION -> state.isPartitionedBy(column);
      case SCALAR_PARTITION ->
          type != Type.Simple.STRING && type != Type.Simple.BINARY && state.isPartitionedBy(column);
      case DOUBLE_PARTITION -> type == Type.Simple.DOUBLE && state.isPartitionedBy(column);
      case DECIMAL_PARTITION -> type instanceof Type.Decimal && state.isPartitionedBy(column);
      case MEMBER -> isMember(column);
      case BARE_MEMBER -> isMember(column) && !isFlatStruct(type);
      case ARRAY_OF_STRUCTS ->
          type instanceof Type.ListOf list && list.element().type() instanceof Type.Struct;
      case MAP -> type instanceof Type.MapOf;
      case TIMESTAMP -> type == Type.Simple.TIMESTAMP && !state.isPartitionedBy(column);
      case TIMESTAMP_NTZ -> type == Type.Simple.TIMESTAMP_NTZ;
      case DOUBLE -> type == Type.Simple.DOUBLE;
      case VARIANT -> type == Type.Simple.VARIANT;
      case BYTE_OR_SHORT -> type == Type.Simple.BYTE || type == Type.Simple.SHORT;
      case WIDENED ->
          !column.field().formerTypes().isEmpty() && !BYTE_OR_SHORT.includes(column, state);
      case RENAMED -> !column.field().name().equals(column.field().physicalName());
      case RESERVED_NAME -> column.path().size() == 1 && RESERVED_NAMES.contains(column.name());
    };
  }

  private static boolean isMember(Column column) {
    List<Type.Field> path = column.path();
    return path.size() > 1 && !(path.get(path.size() - 2).type() instanceof Type.Struct);
  }

  private static boolean isFlatStruct(Type type) {
    return type instanceof Type.Struct
        && type.children().stream().allMatch(field -> field.type().children().isEmpty());
  }
}
