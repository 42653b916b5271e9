package dev.trifold.spark;

import static dev.trifold.spark.Filter.Operator.AT_LEAST;
import static dev.trifold.spark.Filter.Operator.AT_MOST;
import static dev.trifold.spark.Filter.Operator.EQUALS;
import static dev.trifold.spark.Filter.Operator.IS_NOT_NULL;
import static dev.trifold.spark.Filter.Operator.IS_NULL;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.spark.Filter.Operator;
import dev.trifold.spark.Filter.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Filters on values from every data file, and the {@code id}s that each must select. Those are
 * computed from the rows in memory, so they owe nothing to anyone's statistics.
 *
 * <p>Each row is sought by all its values at once, which fails if any bound or null count of its
 * file shuts it out. Filters on one column, which select rows of many files, find surplus rows too.
 */
final class FileFilters {
  private final Dataset<Row> reference;
  private final List<Leaf> leaves;
  private final List<Filter> filters = new ArrayList<>();

  private record Leaf(String path, DataType type) {
    @Nullable Object in(Row row) {
      Object value = row;
      for (String name : path.split("\\.")) {
        value = value == null ? null : ((Row) value).getAs(name);
      }
      return value;
    }

    Term test(Operator forNull) {
      return new Term(path, type, forNull, null);
    }

    Term term(Operator operator, @Nullable Object value) {
      if (value == null) {
        return test(IS_NULL);
      }
      return type.typeName().equals("variant")
          ? test(IS_NOT_NULL)
          : new Term(path, type, operator, value);
    }
  }

  private FileFilters(Dataset<Row> reference) {
    this.reference = reference;
    leaves = leaves("", reference.schema()).toList();
  }

  /** Seeks every row of the files, and tests a range from each file and some columns for null. */
  static FileFilters onFiles(DeltaWriter delta, Collection<List<Row>> files, Random random) {
    return onFiles(delta.inMemory(), files, random);
  }

  static FileFilters onFiles(Dataset<Row> reference, Collection<List<Row>> files, Random random) {
    FileFilters result = new FileFilters(reference);
    List<Leaf> leaves = result.leaves;
    for (List<Row> file : files) {
      for (Row row : file) {
        result.add(leaves.stream().map(c -> c.term(EQUALS, c.in(row))).toArray(Term[]::new));
      }
      Leaf leaf = leaves.get(random.nextInt(leaves.size()));
      result.add(range(leaf, leaf.in(file.get(0)), random));
    }
    // The last column is the likeliest to be missing from older files.
    for (Leaf leaf :
        List.of(leaves.get(random.nextInt(leaves.size())), leaves.get(leaves.size() - 1))) {
      result.add(leaf.test(IS_NULL));
      result.add(leaf.test(IS_NOT_NULL));
    }
    return result;
  }

  /** Seeks each distinct value of one column. */
  static FileFilters onColumn(DeltaWriter delta, String column) {
    FileFilters result = new FileFilters(delta.inMemory());
    Leaf leaf = new Leaf(column, result.reference.schema().apply(column).dataType());
    delta.rows().collected().stream()
        .map(row -> leaf.term(EQUALS, leaf.in(row)))
        .distinct()
        .forEach(result::add);
    result.add(leaf.test(IS_NOT_NULL));
    return result;
  }

  private void add(Term... terms) {
    filters.add(new Filter(List.of(terms)));
  }

  List<Filter> filters() {
    return filters;
  }

  /** Runs the filters as the branches of one query, each with a scan of its own. */
  void assertAgree(Format format, Dataset<Row> target) {
    assertAgree(format.toString(), target);
  }

  void assertAgree(String format, Dataset<Row> target) {
    List<Dataset<Row>> branches =
        IntStream.range(0, filters.size())
            .mapToObj(i -> target.where(filters.get(i).toColumn()).select(lit(i), col("id")))
            .toList();
    List<List<Long>> found = Stream.<List<Long>>generate(ArrayList::new).limit(size()).toList();
    union(branches).collectAsList().forEach(row -> found.get(row.getInt(0)).add(row.getLong(1)));
    assertSelected(format, found);

    String[] counts =
        leaves.stream().map(leaf -> "count(" + leaf.path + ")").toArray(String[]::new);
    Row counted = target.selectExpr(counts).first();
    List<Row> rows = reference.collectAsList();
    for (int i = 0; i < counts.length; i++) {
      Leaf leaf = leaves.get(i);
      assertThat(counted.getLong(i))
          .as("%s of %s", counts[i], format)
          .isEqualTo(rows.stream().filter(row -> leaf.in(row) != null).count());
    }
  }

  /** Takes the ids that a reader found, for each of {@link #filters} in turn. */
  void assertSelected(String reader, List<List<Long>> found) {
    assertThat(found).hasSize(size());
    Column[] columns =
        Stream.concat(filters.stream().map(Filter::toColumn), Stream.of(col("id")))
            .toArray(Column[]::new);
    List<Row> matches = reference.select(columns).collectAsList();
    for (int i = 0; i < size(); i++) {
      int filter = i;
      List<Long> expected =
          matches.stream()
              .filter(row -> Boolean.TRUE.equals(row.get(filter)))
              .map(row -> row.getLong(size()))
              .toList();
      assertThat(found.get(i))
          .as("ids of %s where %s", reader, filters.get(i))
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private int size() {
    return filters.size();
  }

  /**
   * Spark puts NaN above every number and equates the two zeros. Iceberg's and Parquet's own
   * pruning do neither, on any table, so no range here depends on them.
   */
  private static Term range(Leaf leaf, @Nullable Object value, Random random) {
    if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      return number == 0 || Double.isNaN(number)
          ? leaf.test(IS_NOT_NULL)
          : leaf.term(AT_MOST, value);
    }
    return leaf.term(random.nextBoolean() ? AT_LEAST : AT_MOST, value);
  }

  /** By halves, since Spark analyses the whole plan again for each union. */
  private static Dataset<Row> union(List<Dataset<Row>> branches) {
    int half = branches.size() / 2;
    return half == 0
        ? branches.get(0)
        : union(branches.subList(0, half)).union(union(branches.subList(half, branches.size())));
  }

  private static Stream<Leaf> leaves(String prefix, StructType struct) {
    return Stream.of(struct.fields()).flatMap(field -> leaves(prefix, field));
  }

  private static Stream<Leaf> leaves(String prefix, StructField field) {
    String path = prefix + field.name();
    return field.dataType() instanceof StructType inner
        ? leaves(path + ".", inner)
        : Stream.of(new Leaf(path, field.dataType()));
  }
}
