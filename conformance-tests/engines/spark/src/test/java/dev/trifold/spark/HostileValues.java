package dev.trifold.spark;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/**
 * Values that a writer's statistics are likely to get wrong: those that a double, a long, a
 * millisecond or 32 characters cannot hold. They are text, which each writer casts to the type.
 */
final class HostileValues {
  private static final List<String> FLOATS =
      List.of("NaN", "0.0", "-0.0", "Infinity", "-Infinity", "0.1", "-0.7", "16777217", "1.4E-45");

  private static final List<String> STRINGS =
      List.of(
          "",
          " ",
          "a\"b\\c'",
          "\uFFFD", // Sorts above every surrogate in UTF-16, and below them in UTF-8.
          "😀",
          "x".repeat(31) + "😀z",
          "x".repeat(63) + "é😀",
          "z".repeat(70),
          "é😀".repeat(30),
          "\u007F".repeat(70),
          Character.toString(Character.MAX_CODE_POINT).repeat(40));

  private static final List<String> VARIANTS =
      List.of(
          "{\"n\": 1, \"s\": \"é😀\", \"o\": {\"l\": [1, null, \"x\"]}}",
          "{\"n\": 9223372036854775807, \"d\": 12345678901234567890.123}",
          "{\"n\": \"text\", \"s\": null, \"o\": 2.5}",
          "{}",
          "[{\"n\": -1}]",
          "null");

  private final Random random;

  HostileValues(Random random) {
    this.random = random;
  }

  /** Each type has values that no Hive folder name holds plainly, or that read as false. */
  String partitionValue(DataType type) {
    return pick(
        switch (type.typeName()) {
          case "string" -> List.of("x y", "é", "z");
          case "integer", "long" -> List.of("0", "-1", "2147483647");
          case "boolean" -> List.of("false", "true");
          default -> throw new IllegalArgumentException("No partition values of " + type);
        });
  }

  String value(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal(decimal.precision(), decimal.scale());
    }
    return switch (type.typeName()) {
      case "boolean" -> String.valueOf(random.nextBoolean());
      case "integer" -> "" + pick(List.of(Integer.MIN_VALUE, Integer.MAX_VALUE, random.nextInt()));
      case "long" -> "" + pick(List.of(Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong()));
      case "float" -> random.nextBoolean() ? pick(FLOATS) : "" + (float) random.nextGaussian();
      case "double" -> random.nextBoolean() ? pick(FLOATS) : "" + random.nextGaussian() * 1e300;
      case "string" -> pick(STRINGS);
      case "date" -> instant().substring(0, 10);
      case "timestamp" -> instant();
      case "timestamp_ntz" -> instant().replace("Z", "");
      case "variant" -> pick(VARIANTS);
      default -> throw new IllegalArgumentException("No values of " + type);
    };
  }

  /** The type's limit, or a number of 16 digits or more where the type has room for it. */
  private String decimal(int precision, int scale) {
    StringBuilder digits = new StringBuilder(random.nextBoolean() ? "-" : "");
    if (random.nextInt(5) == 0) {
      digits.append("9".repeat(precision));
    } else {
      int length = random.nextInt(Math.min(16, precision), precision + 1);
      random.ints(length, 0, 10).forEach(digits::append);
    }
    return new BigDecimal(digits.toString()).movePointLeft(scale).toPlainString();
  }

  /** From 1906 on: Spark refuses to guess the calendar of older values from other writers. */
  private String instant() {
    Instant any =
        Instant.ofEpochSecond(
            random.nextLong(-2_000_000_000L, 2_000_000_000L), random.nextInt(1_000_000) * 1000L);
    return random.nextInt(3) > 0
        ? any.toString()
        : pick(
            List.of(
                "1969-12-31T23:59:59.999999Z",
                "1970-01-01T00:00:00.000001Z",
                "9999-12-31T23:59:59.999999Z"));
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
