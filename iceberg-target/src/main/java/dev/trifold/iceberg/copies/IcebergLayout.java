package dev.trifold.iceberg.copies;

import dev.trifold.iceberg.schema.FieldIds;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.Hazard;
import dev.trifold.model.Type;
import dev.trifold.readers.Reader;
import dev.trifold.readers.ReaderFault;
import dev.trifold.spi.Rewrite;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** The layout of Iceberg's copies. */
public final class IcebergLayout {
  private IcebergLayout() {}

  /** Every field has its id. It keeps its physical name, so that a rename outdates no copy. */
  public static CopyLayout of(
      Type.Struct schema, FieldIds ids, Rewrite rewrite, Set<Reader> readers) {
    return new CopyLayout(
        (Type.Struct) numbered(schema, List.of(), ids),
        List.of(),
        rewrite == Rewrite.ALL || mindsInt96(readers)
            ? Set.of(CopyLayout.Option.WITHOUT_INT96)
            : Set.of());
  }

  private static boolean mindsInt96(Set<Reader> readers) {
    return Stream.of(ReaderFault.values())
        .anyMatch(
            fault ->
                readers.contains(fault.reader())
                    && fault.hazard().equals(Optional.of(Hazard.Kind.DISTANT_INT96)));
  }

  private static Type numbered(Type type, List<String> parent, FieldIds ids) {
    List<Type.Field> fields = new ArrayList<>();
    for (Type.Field field : type.children()) {
      List<String> path = FieldIds.below(parent, field);
      fields.add(
          new Type.Field(
              OptionalInt.of(ids.of(path)),
              field.physicalName(),
              field.physicalName(),
              numbered(field.type(), path, ids),
              field.nullable(),
              Optional.empty(),
              field.formerTypes(),
              field.padded(),
              field.collated()));
    }
    if (type instanceof Type.Struct) {
      return new Type.Struct(fields);
    }
    if (type instanceof Type.ListOf) {
      return new Type.ListOf(fields.get(0));
    }
    return type instanceof Type.MapOf ? new Type.MapOf(fields.get(0), fields.get(1)) : type;
  }
}
