package dev.trifold.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** A conjunction, in a form that any reader can be given. */
record Filter(List<Term> terms) {
  enum Operator {
    EQUALS,
    AT_LEAST,
    AT_MOST,
    IS_NULL,
    IS_NOT_NULL
  }

  /** The column is a dotted path. The null tests have no value. */
  record Term(String column, DataType type, Operator operator, @Nullable Object value) {
    Column toColumn() {
      // A literal of another type would put a cast on the column, which no reader prunes by.
      return switch (operator) {
        case EQUALS -> col(column).equalTo(lit(value).cast(type));
        case AT_LEAST -> col(column).geq(lit(value).cast(type));
        case AT_MOST -> col(column).leq(lit(value).cast(type));
        case IS_NULL -> col(column).isNull();
        case IS_NOT_NULL -> col(column).isNotNull();
      };
    }

    @Override
    public String toString() {
      return column + " " + operator + (value == null ? "" : " " + value);
    }
  }

  /** Each term as its column, its operator and its value. */
  List<List<String>> texts() {
    return terms.stream()
        .map(term -> List.of(term.column(), term.operator().name(), "" + term.value()))
        .toList();
  }

  Column toColumn() {
    return terms.stream().map(Term::toColumn).reduce(Column::and).orElseThrow();
  }

  @Override
  public String toString() {
    return terms.stream().map(Term::toString).collect(Collectors.joining(" AND "));
  }
}
