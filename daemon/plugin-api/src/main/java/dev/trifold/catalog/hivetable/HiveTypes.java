package dev.trifold.catalog.hivetable;

import dev.trifold.model.Type;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Types as Glue and Athena's DDL spell them. */
public final class HiveTypes {
  private HiveTypes() {}

  /**
   * Spells a type. Byte and short become {@code int}, as both targets record them.
   *
   * @param fieldName spells the name of a struct's field
   */
  public static String of(Type type, UnaryOperator<String> fieldName) {
    if (type instanceof Type.Struct struct) {
      return struct.fields().stream()
          .map(field -> fieldName.apply(field.name()) + ":" + of(field.type(), fieldName))
          .collect(Collectors.joining(",", "struct<", ">"));
    }
    if (type instanceof Type.ListOf list) {
      return "array<" + of(list.element().type(), fieldName) + ">";
    }
    if (type instanceof Type.MapOf map) {
      return "map<"
          + of(map.key().type(), fieldName)
          + ","
          + of(map.value().type(), fieldName)
          + ">";
    }
    if (type instanceof Type.Simple simple) {
      return switch (simple) {
        case BYTE, SHORT -> "int";
        case LONG -> "bigint";
        case TIMESTAMP_NTZ -> "timestamp";
        default -> type.sql();
      };
    }
    return type.sql();
  }
}
