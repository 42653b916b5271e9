package dev.trifold.hudi.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Reading;
import dev.trifold.model.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.hudi.common.model.HoodieRecord;
import org.jspecify.annotations.Nullable;

/** The types of a commit's schema, as Spark shows them. */
final class AvroTypes {
  static final List<String> META_COLUMNS =
      HoodieRecord.HOODIE_META_COLUMNS_WITH_OPERATION.stream().sorted().toList();

  private static final int MAX_DEPTH = 100;

  private AvroTypes() {}

  /** Without Hudi's meta columns. Throws {@code UNSUPPORTED} for a type that no target has. */
  static Type.Struct of(Schema record) {
    List<Type.Field> fields =
        record.getFields().stream()
            .filter(field -> !META_COLUMNS.contains(field.name()))
            .map(field -> fieldOf(field.name(), field.schema(), field.doc(), List.of()))
            .toList();
    if (fields.isEmpty()) {
      throw noColumns();
    }
    return new Type.Struct(fields);
  }

  static TrifoldException noColumns() {
    return TrifoldException.unsupported(
        ErrorCode.EMPTY_SCHEMA, "The Hudi table has no columns yet.", "Write to it first.");
  }

  private static Type.Field fieldOf(
      String name, Schema declared, @Nullable String doc, List<String> parent) {
    List<String> path = Stream.concat(parent.stream(), Stream.of(name)).toList();
    List<Schema> branches =
        declared.isUnion()
            ? declared.getTypes().stream()
                .filter(branch -> branch.getType() != Schema.Type.NULL)
                .toList()
            : List.of(declared);
    if (branches.size() != 1 || path.size() > MAX_DEPTH) {
      throw unsupported(path, branches.size() != 1 ? "a union" : "recursive");
    }
    Schema schema = branches.get(0);
    String logical = Objects.requireNonNullElse(schema.getProp(LogicalType.LOGICAL_TYPE_PROP), "");
    Type type = logical.isEmpty() ? plain(schema, path) : annotated(schema, logical, path);
    Reading.Form form =
        type == Type.Simple.DOUBLE
            ? Reading.Form.FLOAT_BY_TEXT
            : logical.endsWith("timestamp-millis") ? Reading.Form.MILLISECONDS : Reading.Form.PLAIN;
    return new Type.Field(
        OptionalInt.empty(),
        name,
        name,
        type,
        declared.isNullable(),
        Optional.ofNullable(doc).filter(text -> !text.isEmpty()),
        List.of(),
        false,
        false,
        Reading.of(form));
  }

  private static Type plain(Schema schema, List<String> path) {
    return switch (schema.getType()) {
      case BOOLEAN -> Type.Simple.BOOLEAN;
      case INT -> Type.Simple.INT;
      case LONG -> Type.Simple.LONG;
      case FLOAT -> Type.Simple.FLOAT;
      case DOUBLE -> Type.Simple.DOUBLE;
      case STRING, ENUM -> Type.Simple.STRING;
      case BYTES, FIXED -> Type.Simple.BINARY;
      case RECORD ->
          new Type.Struct(
              schema.getFields().stream()
                  .map(field -> fieldOf(field.name(), field.schema(), field.doc(), path))
                  .toList());
      case ARRAY -> new Type.ListOf(fieldOf("element", schema.getElementType(), null, path));
      case MAP ->
          new Type.MapOf(
              fieldOf("key", Schema.create(Schema.Type.STRING), null, path),
              fieldOf("value", schema.getValueType(), null, path));
      case UNION, NULL -> throw unsupported(path, "always null");
    };
  }

  private static Type annotated(Schema schema, String logical, List<String> path) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return new Type.Decimal(decimal.getPrecision(), decimal.getScale());
    }
    return switch (logical) {
      case "date" -> Type.Simple.DATE;
      case "timestamp-millis", "timestamp-micros" -> Type.Simple.TIMESTAMP;
      case "local-timestamp-millis", "local-timestamp-micros" -> Type.Simple.TIMESTAMP_NTZ;
      case "uuid" -> plain(schema, path);
      default -> throw unsupported(path, "of the type " + logical);
    };
  }

  private static TrifoldException unsupported(List<String> path, String what) {
    return TrifoldException.unsupported(
        ErrorCode.UNSUPPORTED_TYPE,
        "Column "
            + String.join(".", path.subList(0, Math.min(path.size(), 10)))
            + " is "
            + what
            + ", which no target has.",
        "Store it as another type.");
  }
}
