package dev.trifold.delta.schema;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.delta.action.LogErrors;
import dev.trifold.delta.action.LogJson;
import dev.trifold.delta.value.IntervalType;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses a {@code schemaString}, with what its field metadata says about mapping, widening and
 * collation.
 */
final class SchemaParser {
  static final int MAX_LEVELS = 100;
  static final int MAX_FIELDS = 50_000;

  /**
   * The struct field whose metadata describes an array or map inside it, and the way from there.
   */
  private record Owner(
      JsonNode metadata, String name, String physicalName, String path, String column) {
    Owner below(String step) {
      return new Owner(
          metadata,
          name,
          physicalName,
          path.isEmpty() ? step : path + "." + step,
          column + "." + step);
    }

    String key(String start) {
      return path.isEmpty() ? start : start + "." + path;
    }
  }

  private final boolean mapped;
  private final TableFeatures features;
  private final Consumer<String> warn;
  private int fieldCount;

  SchemaParser(boolean mapped, TableFeatures features, Consumer<String> warn) {
    this.features = features;
    this.mapped = mapped;
    this.warn = warn;
  }

  Type.Struct parse(String schemaString) {
    JsonNode root;
    try {
      root = LogJson.MAPPER.readTree(schemaString);
    } catch (StreamConstraintsException e) {
      throw tooLarge();
    } catch (JsonProcessingException e) {
      throw LogErrors.inLog("its schema cannot be parsed (" + Text.reasonOf(e) + ")", e);
    }
    if (!root.path("fields").isArray()) {
      throw LogErrors.inLog("its metaData action has no schema");
    }
    return struct(root, "", 0);
  }

  private Type.Struct struct(JsonNode type, String prefix, int depth) {
    List<Field> fields = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (JsonNode field : type.path("fields")) {
      String name = field.path("name").asText();
      if (!names.add(name.toLowerCase(Locale.ROOT))) {
        throw LogErrors.inLog("its schema has the column " + prefix + name + " twice");
      }
      if (hasOnlyVoid(field.path("type"))) {
        warn.accept(
            "Column "
                + prefix
                + name
                + " is left out, because "
                + (field.path("type").isTextual()
                    ? "its type is void and it"
                    : "its fields are all void and")
                + " can hold only nulls.");
      } else {
        fields.add(structField(field, name, prefix, depth));
      }
    }
    if (fields.isEmpty()) {
      throw TrifoldException.unsupported(
          ErrorCode.EMPTY_SCHEMA,
          depth == 0 ? "The table has no columns." : "The struct " + prefix + " has no fields.",
          "Add one.");
    }
    return new Type.Struct(fields);
  }

  /** An array or map of void does not count, since it has a length. */
  private static boolean hasOnlyVoid(JsonNode type) {
    if (type.isTextual()) {
      return List.of("void", "null").contains(type.asText());
    }
    JsonNode fields = type.path("fields");
    return !fields.isEmpty()
        && fields.valueStream().allMatch(field -> hasOnlyVoid(field.path("type")));
  }

  private Field structField(JsonNode field, String name, String prefix, int depth) {
    JsonNode metadata = field.path("metadata");
    JsonNode id = metadata.path("delta.columnMapping.id");
    JsonNode physicalName = metadata.path("delta.columnMapping.physicalName");
    if (mapped && (!id.canConvertToInt() || !physicalName.isTextual())) {
      throw LogErrors.inLog(
          "column mapping is on, but column " + prefix + name + " has no id or physical name");
    }
    var owner = new Owner(metadata, name, mapped ? physicalName.asText() : name, "", prefix + name);
    boolean padded =
        metadata.path("__CHAR_VARCHAR_TYPE_STRING").asText("").matches("(?s)(.*\\W)?char\\(.*")
            || field.path("type").asText().startsWith("char(");
    Optional<String> comment = Optional.ofNullable(metadata.path("comment").textValue());
    return new Field(
        mapped ? OptionalInt.of(id.asInt()) : OptionalInt.empty(),
        name,
        owner.physicalName(),
        type(field.path("type"), owner, depth + 1),
        field.path("nullable").asBoolean(true),
        intervalOf(field.path("type"))
            .map(interval -> interval.noteBefore(comment))
            .or(() -> comment),
        formerTypes(owner),
        padded,
        isCollated(owner));
  }

  private Field inner(String name, JsonNode type, boolean nullable, Owner parent, int depth) {
    Owner owner = parent.below(name);
    JsonNode id =
        owner
            .metadata()
            .path("delta.columnMapping.nested.ids")
            .path(owner.key(owner.physicalName()));
    return new Field(
        mapped && id.canConvertToInt() ? OptionalInt.of(id.asInt()) : OptionalInt.empty(),
        name,
        name,
        type(type, owner, depth + 1),
        nullable,
        Optional.empty(),
        formerTypes(owner),
        false,
        isCollated(owner));
  }

  private Type type(JsonNode type, Owner owner, int depth) {
    if (depth > MAX_LEVELS || ++fieldCount > MAX_FIELDS) {
      throw tooLarge();
    }
    Optional<IntervalType> interval = intervalOf(type);
    if (interval.isPresent()) {
      warn.accept(interval.get().warningAbout(owner.column()));
      return interval.get().stored();
    }
    if (type.isTextual()) {
      return primitive(type.asText(), owner.column());
    }
    return switch (type.path("type").asText()) {
      case "struct" -> struct(type, owner.column() + ".", depth);
      case "array" ->
          new Type.ListOf(
              inner(
                  "element",
                  type.path("elementType"),
                  type.path("containsNull").asBoolean(true),
                  owner,
                  depth));
      case "map" ->
          new Type.MapOf(
              inner("key", type.path("keyType"), false, owner, depth),
              inner(
                  "value",
                  type.path("valueType"),
                  type.path("valueContainsNull").asBoolean(true),
                  owner,
                  depth));
      case "udt" -> type(type.path("sqlType"), owner, depth + 1);
      default -> throw unknownType(type.path("type").asText(), owner.column());
    };
  }

  private static Optional<IntervalType> intervalOf(JsonNode type) {
    return type.path("type").asText().equals("udt")
        ? intervalOf(type.path("sqlType"))
        : IntervalType.named(type.asText());
  }

  private static Type primitive(String name, String column) {
    return switch (name) {
      case "boolean" -> Simple.BOOLEAN;
      case "byte" -> Simple.BYTE;
      case "short" -> Simple.SHORT;
      case "integer" -> Simple.INT;
      case "long" -> Simple.LONG;
      case "float" -> Simple.FLOAT;
      case "double" -> Simple.DOUBLE;
      case "date" -> Simple.DATE;
      case "timestamp" -> Simple.TIMESTAMP;
      case "timestamp_ntz" -> Simple.TIMESTAMP_NTZ;
      case "string" -> Simple.STRING;
      case "binary" -> Simple.BINARY;
      case "variant" -> Simple.VARIANT;
      case "decimal" -> new Type.Decimal(10, 0);
      default ->
          name.startsWith("char(") || name.startsWith("varchar(")
              ? Simple.STRING
              : decimal(name, column);
    };
  }

  private static Type decimal(String name, String column) {
    Matcher parts =
        Pattern.compile("decimal\\(\\s*(\\d{1,2})\\s*,\\s*(\\d{1,2})\\s*\\)").matcher(name);
    if (!parts.matches() || Integer.parseInt(parts.group(1)) > 38) {
      throw unknownType(name, column);
    }
    return new Type.Decimal(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
  }

  private List<Type> formerTypes(Owner owner) {
    if (!features.has("typeWidening")) {
      return List.of();
    }
    List<Type> types = new ArrayList<>();
    for (JsonNode change : owner.metadata().path("delta.typeChanges")) {
      if (change.path("fieldPath").asText("").equals(owner.path())) {
        types.add(primitive(change.path("fromType").asText(), owner.column()));
      }
    }
    return types;
  }

  private boolean isCollated(Owner owner) {
    JsonNode collations = owner.metadata().path("__COLLATIONS");
    // The key of a top-level string is its name, which a rename may have left behind.
    JsonNode collation =
        owner.path().isEmpty() && collations.size() == 1
            ? collations.elements().next()
            : collations.path(owner.key(owner.name()));
    return features.has("collations")
        && collation.isTextual()
        && !collation.asText().toUpperCase(Locale.ROOT).endsWith("UTF8_BINARY");
  }

  private static TrifoldException unknownType(String name, String column) {
    return TrifoldException.unsupported(
        ErrorCode.UNSUPPORTED_TYPE,
        "Column " + column + " has the type " + name + ", which Trifold does not translate.",
        "Drop the column, or store it as another type.");
  }

  private static TrifoldException tooLarge() {
    return TrifoldException.unsupported(
        ErrorCode.SCHEMA_TOO_LARGE,
        "The schema is past the limit of " + MAX_LEVELS + " levels or " + MAX_FIELDS + " fields.",
        "Flatten or split the table.");
  }
}
