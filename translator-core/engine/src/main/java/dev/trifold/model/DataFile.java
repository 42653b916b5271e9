package dev.trifold.model;

import dev.trifold.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of the table.
 *
 * @param rows the rows in the file, deleted ones included. A target that asks for {@link
 *     Detail#STATISTICS} always gets it.
 * @param partition a value or null for each of {@link TableState#partitionBy}
 * @param stats one for each of {@link Column#leavesOf}, or an empty list
 * @param hazards what its footer shows. The engine adds them and the layout; a source's log gives
 *     neither.
 * @param implied by field id, the values of columns that partition this file but not the table.
 *     Readers take them in place of what the file holds.
 */
public record DataFile(
    Location location,
    long bytes,
    OptionalLong rows,
    List<@Nullable Object> partition,
    List<ColumnStats> stats,
    Optional<DeletionVector> deletionVector,
    List<Hazard> hazards,
    FileLayout layout,
    Map<Integer, Object> implied) {

  public DataFile(
      Location location,
      long bytes,
      OptionalLong rows,
      List<@Nullable Object> partition,
      List<ColumnStats> stats,
      Optional<DeletionVector> deletionVector) {
    this(
        location,
        bytes,
        rows,
        partition,
        stats,
        deletionVector,
        List.of(),
        FileLayout.UNKNOWN,
        Map.of());
  }

  /** The same file, described otherwise. */
  public DataFile with(long otherBytes, OptionalLong otherRows, List<ColumnStats> otherStats) {
    return new DataFile(
        location,
        otherBytes,
        otherRows,
        partition,
        otherStats,
        deletionVector,
        hazards,
        layout,
        implied);
  }

  public DataFile having(List<Hazard> found) {
    return new DataFile(
        location, bytes, rows, partition, stats, deletionVector, found, layout, implied);
  }

  public DataFile laidOut(FileLayout found) {
    return new DataFile(
        location, bytes, rows, partition, stats, deletionVector, hazards, found, implied);
  }

  /** What the source's readers give for a field that the file lacks, unless that is null. */
  public Optional<Object> valueIfAbsent(Type.Field field) {
    return partitionValueOf(field).or(field.reading()::initialDefault);
  }

  /** Present for a column that partitions this file but not the table. */
  public Optional<Object> partitionValueOf(Type.Field column) {
    return Optional.ofNullable(implied.get(column.id().orElse(-1)));
  }

  public long deletedRows() {
    return deletionVector.isPresent() ? deletionVector.get().cardinality() : 0;
  }
}
