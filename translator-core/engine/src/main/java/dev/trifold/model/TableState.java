package dev.trifold.model;

import dev.trifold.model.Type.Field;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * All about one version of a table but its files. Versions that share a schema share the very
 * {@code schema} object, so what is derived from it can be kept by identity.
 *
 * @param partitionBy top-level fields of the schema, in the order of {@link DataFile#partition}
 * @param hiddenColumns the source's own top-level columns, which data files may hold beside the
 *     schema's
 * @param fileRetention how long the source keeps a removed data file
 * @param ownFormats the other formats, in lower case, whose metadata at the table's root would get
 *     in the way of its own writers or readers
 * @param mappedById whether the source's readers find a column in a file by its id, not its name
 */
public record TableState(
    Position position,
    Type.Struct schema,
    List<Field> partitionBy,
    List<String> hiddenColumns,
    Optional<String> description,
    Duration fileRetention,
    Set<String> ownFormats,
    boolean mappedById) {
  public TableState {
    partitionBy = List.copyOf(partitionBy);
    hiddenColumns = List.copyOf(hiddenColumns);
  }

  public long version() {
    return position.version();
  }

  /** Whether a column of the schema is one of {@link #partitionBy}. */
  public boolean isPartitionedBy(Column column) {
    String name = column.path().get(0).name();
    for (Field field : partitionBy) {
      if (field.name().equals(name)) {
        return true;
      }
    }
    return false;
  }
}
