package dev.trifold.model;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A column's type. Values, in partitions and bounds, are {@code Boolean}; {@code Integer} for byte,
 * short, int and date (days since 1970); {@code Long} for long and timestamps (microseconds since
 * 1970); {@code Float}; {@code Double}; {@code BigDecimal} at the type's scale; {@code String}; and
 * {@code ByteBuffer}.
 */
public sealed interface Type {
  /** The fields directly inside this type. */
  default List<Field> children() {
    return List.of();
  }

  /** This type with each of its {@link #children} changed. */
  default Type withChildren(UnaryOperator<Field> change) {
    if (this instanceof Struct struct) {
      return new Struct(struct.fields().stream().map(change).toList());
    }
    if (this instanceof ListOf list) {
      return new ListOf(change.apply(list.element()));
    }
    return this instanceof MapOf map
        ? new MapOf(change.apply(map.key()), change.apply(map.value()))
        : this;
  }

  /** The type as Spark SQL spells it, for messages. */
  String sql();

  /** A type with no parameters. */
  enum Simple implements Type {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    STRING,
    BINARY,
    VARIANT;

    @Override
    public String sql() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A fixed-point number. */
  record Decimal(int precision, int scale) implements Type {
    @Override
    public String sql() {
      return "decimal(" + precision + "," + scale + ")";
    }
  }

  /** Named fields, in order. */
  record Struct(List<Field> fields) implements Type {
    public Struct {
      fields = List.copyOf(fields);
    }

    @Override
    public List<Field> children() {
      return fields;
    }

    @Override
    public String sql() {
      return fields.stream()
          .map(field -> field.name() + ":" + field.type().sql())
          .collect(Collectors.joining(",", "struct<", ">"));
    }
  }

  /** An array. Its one field is named {@code element}. */
  record ListOf(Field element) implements Type {
    @Override
    public List<Field> children() {
      return List.of(element);
    }

    @Override
    public String sql() {
      return "array<" + element.type().sql() + ">";
    }
  }

  /** A map. Its fields are named {@code key} and {@code value}. */
  record MapOf(Field key, Field value) implements Type {
    @Override
    public List<Field> children() {
      return List.of(key, value);
    }

    @Override
    public String sql() {
      return "map<" + key.type().sql() + "," + value.type().sql() + ">";
    }
  }

  /**
   * A column, a struct's field, an array's element, or a map's key or value.
   *
   * @param id the id that the data files carry; empty without column mapping, and for most
   *     elements, keys and values
   * @param name the name that queries use
   * @param physicalName the name in the data files, or one that lasts through renames if {@link
   *     Reading#goesOnlyById}
   * @param formerTypes narrower types that older files may still hold
   * @param padded a CHAR column, which Delta's Spark reader pads with spaces
   * @param collated a string that does not sort by its bytes, so that it has no bounds
   */
  record Field(
      OptionalInt id,
      String name,
      String physicalName,
      Type type,
      boolean nullable,
      Optional<String> comment,
      List<Type> formerTypes,
      boolean padded,
      boolean collated,
      Reading reading) {
    public Field {
      formerTypes = List.copyOf(formerTypes);
    }

    /** A field that is read plainly. */
    public Field(
        OptionalInt id,
        String name,
        String physicalName,
        Type type,
        boolean nullable,
        Optional<String> comment,
        List<Type> formerTypes,
        boolean padded,
        boolean collated) {
      this(
          id,
          name,
          physicalName,
          type,
          nullable,
          comment,
          formerTypes,
          padded,
          collated,
          Reading.PLAIN);
    }

    /** The same field as another table has it. */
    public Field as(
        OptionalInt otherId, String otherName, String otherPhysicalName, Type otherType) {
      return new Field(
          otherId,
          otherName,
          otherPhysicalName,
          otherType,
          nullable,
          comment,
          formerTypes,
          padded,
          collated,
          reading);
    }

    /** A nullable field with nothing special about it. */
    public static Field of(String name, Type type) {
      return new Field(
          OptionalInt.empty(), name, name, type, true, Optional.empty(), List.of(), false, false);
    }
  }
}
