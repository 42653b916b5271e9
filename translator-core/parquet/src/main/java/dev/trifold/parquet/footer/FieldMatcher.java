package dev.trifold.parquet.footer;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Finds the table's fields in a data file's schema, as the source's readers do. */
public final class FieldMatcher {
  /**
   * What a group of the file has for one field of a struct.
   *
   * @param named the node with its physical name, in any letter case
   * @param numbered the node with its id
   * @param read the one that the source's readers take; with none they give nulls
   */
  public record Match(
      Field field,
      @Nullable SchemaNode named,
      @Nullable SchemaNode numbered,
      @Nullable SchemaNode read) {}

  /**
   * Where an array's elements are.
   *
   * @param bare the array is a repeated field, with no group around it
   * @param twoLevels the element is itself the repeated field
   * @param legacy readers that go by the file alone do not see the standard three levels
   */
  public record Elements(SchemaNode node, boolean bare, boolean twoLevels, boolean legacy) {}

  private final boolean fileHasIds;
  private final boolean byId;

  /** Takes whether the table's column mapping mode is {@code id}. */
  public FieldMatcher(FileMetaData footer, boolean mappedById) {
    this.fileHasIds = footer.getSchema().stream().skip(1).anyMatch(SchemaElement::isSetField_id);
    this.byId = mappedById;
  }

  boolean fileHasIds() {
    return fileHasIds;
  }

  /** One for each field, in order. */
  public List<Match> match(List<Field> fields, SchemaNode group) {
    Map<String, SchemaNode> byName = new HashMap<>();
    Map<String, SchemaNode> byLowerName = new HashMap<>();
    Map<OptionalInt, SchemaNode> byNumber = new HashMap<>();
    for (SchemaNode child : group.children()) {
      byName.put(child.name(), child);
      byLowerName.put(child.name().toLowerCase(Locale.ROOT), child);
      if (child.id().isPresent()) {
        byNumber.put(child.id(), child);
      }
    }
    List<Match> matches = new ArrayList<>();
    for (Field field : fields) {
      SchemaNode named =
          byName.getOrDefault(
              field.physicalName(), byLowerName.get(field.physicalName().toLowerCase(Locale.ROOT)));
      SchemaNode numbered = byNumber.get(field.id());
      if (field.reading().goesOnlyById()) {
        List<String> names = field.reading().mappedNames().orElseThrow();
        SchemaNode read =
            fileHasIds
                ? numbered
                : names.stream().map(byName::get).filter(Objects::nonNull).findFirst().orElse(null);
        matches.add(new Match(field, read, read, read));
        continue;
      }
      // By id, a name counts only where the file has no id to go by.
      boolean idDecides = byId && (numbered != null || (named != null && named.id().isPresent()));
      matches.add(new Match(field, named, numbered, idDecides ? numbered : named));
    }
    return matches;
  }

  /**
   * Follows the backward-compatibility rules of Parquet's LIST type. Empty if the node is no array.
   *
   * @param isElement whether the node's own repetition is that of an array around it
   */
  public static Optional<Elements> elements(Type.ListOf type, SchemaNode list, boolean isElement) {
    if (list.isRepeated() && !isElement) {
      return Optional.of(new Elements(list, true, true, true));
    }
    if (list.children().size() != 1 || !list.children().get(0).isRepeated()) {
      return Optional.empty();
    }
    SchemaNode repeated = list.children().get(0);
    boolean oldName = repeated.name().equals("array") || repeated.name().endsWith("_tuple");
    boolean twoLevels =
        repeated.children().size() != 1
            || repeated.children().get(0).isRepeated()
            || (oldName && type.element().type() instanceof Type.Struct);
    return Optional.of(
        new Elements(
            twoLevels ? repeated : repeated.children().get(0),
            false,
            twoLevels,
            twoLevels || oldName));
  }

  /** The repeated group of a map's key and value. Empty if the node is no map. */
  public static Optional<SchemaNode> entries(SchemaNode map) {
    return map.children().size() == 1
        ? Optional.of(map.children().get(0))
            .filter(entry -> entry.isRepeated() && entry.children().size() == 2)
        : Optional.empty();
  }
}
