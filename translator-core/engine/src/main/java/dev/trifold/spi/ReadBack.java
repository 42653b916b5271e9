package dev.trifold.spi;

import dev.trifold.model.Column;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.storage.Location;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A target as its format's own library shows it.
 *
 * @param columns the dotted name of every field at every depth (with {@code element}, {@code key}
 *     and {@code value}), to its type's {@code sql()}; {@code struct}, {@code array} or {@code map}
 *     for those. Byte and short show as {@code int}.
 * @param required the columns that readers take for never null, but for map keys
 * @param scan lists the same commit's files at each call
 * @param hazardCheck throws for a file whose hazards {@link Write#accept} would refuse
 */
public record ReadBack(
    Position position,
    Map<String, String> columns,
    Set<String> required,
    List<String> partitionBy,
    Supplier<Cursor<Listed>> scan,
    Consumer<DataFile> hazardCheck) {

  /**
   * What a listed file is a copy of.
   *
   * @param source the fingerprint of the source file's location
   * @param layout what it should look like in a state
   */
  public record Copy(Fingerprint source, Function<TableState, CopyLayout> layout) {}

  /**
   * A file that a reader would scan.
   *
   * @param rows empty if the format does not record it
   * @param partition values as in {@link dev.trifold.model.DataFile}; none if no column partitions
   *     the target
   * @param stats what readers skip the file by, for each column that has any
   * @param deletedRows of the source file: those that readers skip, or that its copy lacks
   * @param deleted reads the positions that a reader would skip, in ascending order
   */
  public record Listed(
      Location location,
      long bytes,
      OptionalLong rows,
      List<@Nullable Object> partition,
      Map<String, ColumnStats> stats,
      long deletedRows,
      Supplier<PrimitiveIterator.OfLong> deleted,
      Optional<Copy> copy) {

    /** One of the source's own files. */
    public Listed(
        Location location,
        long bytes,
        OptionalLong rows,
        List<@Nullable Object> partition,
        Map<String, ColumnStats> stats,
        long deletedRows,
        Supplier<PrimitiveIterator.OfLong> deleted) {
      this(location, bytes, rows, partition, stats, deletedRows, deleted, Optional.empty());
    }

    /** The fingerprint of the source file that this is, or stands for. */
    public Fingerprint source() {
      return copy.isPresent() ? copy.get().source() : Fingerprint.of(location);
    }
  }

  /** A schema in the form of {@link #columns}. */
  public static Map<String, String> columnsOf(Type.Struct schema) {
    Map<String, String> columns = new LinkedHashMap<>();
    Column.allOf(schema).forEach(column -> columns.put(column.name(), shownType(column.type())));
    return columns;
  }

  private static String shownType(Type type) {
    if (type == Type.Simple.BYTE || type == Type.Simple.SHORT) {
      return "int";
    }
    return type.children().isEmpty()
        ? type.sql()
        : type instanceof Type.Struct ? "struct" : type instanceof Type.ListOf ? "array" : "map";
  }

  public Cursor<Listed> files() {
    return scan.get();
  }
}
