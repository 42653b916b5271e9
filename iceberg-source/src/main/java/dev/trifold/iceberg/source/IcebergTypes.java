package dev.trifold.iceberg.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Reading;
import dev.trifold.model.Type;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Iceberg's types and values as the model has them, which is as Spark shows them. */
final class IcebergTypes {
  private final Optional<NameMapping> mapping;

  private IcebergTypes(Optional<NameMapping> mapping) {
    this.mapping = mapping;
  }

  /**
   * Takes the name mapping's JSON, or empty text. Throws {@code UNSUPPORTED} for a type that no
   * target has.
   */
  static Type.Struct of(Schema schema, String nameMapping) {
    return (Type.Struct)
        new IcebergTypes(
                Optional.of(nameMapping)
                    .filter(json -> !json.isBlank())
                    .map(NameMappingParser::fromJson))
            .typeOf(schema.asStruct(), "");
  }

  static @Nullable Object valueOf(@Nullable Object value, Type.Field field) {
    Object plain = value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    if (plain instanceof ByteBuffer bytes && field.reading().form() == Reading.Form.UUID) {
      return UUIDUtil.convert(bytes.duplicate()).toString();
    }
    return plain != null && field.type() == Type.Simple.STRING ? plain.toString() : plain;
  }

  private Type typeOf(org.apache.iceberg.types.Type type, String column) {
    List<Type.Field> fields =
        type.isNestedType()
            ? type.asNestedType().fields().stream()
                .map(field -> fieldOf(field, type.isStructType(), column))
                .toList()
            : List.of();
    if (type.isStructType() && fields.isEmpty()) {
      throw TrifoldException.unsupported(
          ErrorCode.EMPTY_SCHEMA,
          (column.isEmpty() ? "The table" : "Column " + column) + " has no fields.",
          "Add one.");
    }
    return switch (type.typeId()) {
      case BOOLEAN -> Type.Simple.BOOLEAN;
      case INTEGER -> Type.Simple.INT;
      case LONG -> Type.Simple.LONG;
      case FLOAT -> Type.Simple.FLOAT;
      case DOUBLE -> Type.Simple.DOUBLE;
      case DATE -> Type.Simple.DATE;
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC()
              ? Type.Simple.TIMESTAMP
              : Type.Simple.TIMESTAMP_NTZ;
      case STRING, UUID -> Type.Simple.STRING;
      case FIXED, BINARY -> Type.Simple.BINARY;
      case DECIMAL ->
          new Type.Decimal(
              ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
      case VARIANT -> Type.Simple.VARIANT;
      case STRUCT -> new Type.Struct(fields);
      case LIST -> new Type.ListOf(fields.get(0));
      case MAP -> new Type.MapOf(fields.get(0), fields.get(1));
      default -> throw unsupported(column, "has the type " + type);
    };
  }

  private Type.Field fieldOf(Types.NestedField field, boolean inStruct, String parent) {
    String column = parent.isEmpty() ? field.name() : parent + "." + field.name();
    Type type = typeOf(field.type(), column);
    Object initial = field.initialDefault();
    if (initial != null && !field.type().isPrimitiveType()) {
      throw unsupported(column, "has a default that is not a single value");
    }
    List<String> names =
        mapping
            .map(all -> all.find(field.fieldId()))
            .map(mapped -> mapped.names().stream().sorted().toList())
            .orElse(List.of());
    var reading =
        new Reading(
            field.type().typeId() == org.apache.iceberg.types.Type.TypeID.UUID
                ? Reading.Form.UUID
                : Reading.Form.PLAIN,
            Optional.ofNullable(initial)
                .map(value -> type == Type.Simple.STRING ? value.toString() : value),
            Optional.of(names),
            true);
    return new Type.Field(
        OptionalInt.of(field.fieldId()),
        field.name(),
        inStruct ? "field-" + field.fieldId() : field.name(),
        type,
        field.isOptional(),
        Optional.ofNullable(field.doc()),
        List.of(),
        false,
        false,
        reading);
  }

  private static TrifoldException unsupported(String column, String cause) {
    return TrifoldException.unsupported(
        ErrorCode.UNSUPPORTED_TYPE,
        "Column " + column + " " + cause + ", which no target has.",
        "Store it as another type.");
  }
}
