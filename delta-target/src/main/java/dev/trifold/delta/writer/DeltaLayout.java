package dev.trifold.delta.writer;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Column;
import dev.trifold.model.Type;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * How Delta's readers find the table's values in its files.
 *
 * @param physicalNames by field id, where that is not the field's name
 * @param partitioned false if the source's partition columns are ordinary ones here
 */
record DeltaLayout(Mapping mapping, Map<Integer, String> physicalNames, boolean partitioned) {
  /** The column mapping mode. */
  enum Mapping {
    NONE,
    NAME,
    ID
  }

  private static final String NEEDS_MAPPING = " ,;{}()\n\t=";

  /** For files that have today's names, as far as Delta allows those. */
  static DeltaLayout plain(Type.Struct schema, boolean partitioned) {
    Map<Integer, String> names = new HashMap<>();
    for (Column column : Column.allOf(schema)) {
      Type.Field field = column.field();
      if (!plainName(field).equals(field.name())) {
        names.put(
            field
                .id()
                .orElseThrow(
                    () ->
                        TrifoldException.unsupported(
                            ErrorCode.UNSUPPORTED_TYPE,
                            "Delta takes the name of column '"
                                + column.name()
                                + "' only from a source with field ids.",
                            "Rename it.")),
            plainName(field));
      }
    }
    return new DeltaLayout(names.isEmpty() ? Mapping.NONE : Mapping.NAME, names, partitioned);
  }

  /** Escaped as Iceberg's writers do it, so that their files fit. */
  static String plainName(Type.Field field) {
    var name = new StringBuilder();
    field
        .name()
        .chars()
        .forEach(
            c ->
                name.append(
                    NEEDS_MAPPING.indexOf(c) < 0
                        ? String.valueOf((char) c)
                        : "_x" + Integer.toHexString(c).toUpperCase(Locale.ROOT)));
    return name.toString();
  }

  /** A name that no file has, so that no reader finds another column by it. */
  static String absentName(int id) {
    return "col-" + id;
  }

  /** The source's schema with Delta's physical names. */
  Type.Struct apply(Type.Struct schema) {
    return (Type.Struct) renamed(schema);
  }

  private Type renamed(Type type) {
    return type.withChildren(
        field ->
            field.as(
                field.id(),
                field.name(),
                physicalNames.getOrDefault(field.id().orElse(-1), field.name()),
                renamed(field.type())));
  }
}
