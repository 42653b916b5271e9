package dev.trifold.delta.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.action.LogJson;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StatsParserTest {
  private static final int[] CODE_POINTS = {
    'a', 'z', '"', '\\', '\n', 0x7F, 0xE9, 0xD7FF, 0xE000, 0xFFFF, 0x1F600, 0x10FFFF
  };

  @Test
  void boundsHoldForStringsHoweverAWriterCutsThem() {
    var random = new Random(3);
    for (int round = 0; round < 5000; round++) {
      int[] codePoints =
          random.ints(random.nextInt(50), 0, CODE_POINTS.length).map(i -> CODE_POINTS[i]).toArray();
      String value = new String(codePoints, 0, codePoints.length);
      // A cut through a surrogate pair leaves a question mark once it is encoded.
      String cut =
          new String(value.substring(0, Math.min(value.length(), 32)).getBytes(UTF_8), UTF_8);
      String json = LogJson.MAPPER.getNodeFactory().textNode(cut).toString();
      ColumnStats stats = parse(Simple.STRING, json, json);
      assertThat(Arrays.compare(((String) stats.lower()).codePoints().toArray(), codePoints))
          .isNotPositive();
      if (stats.upper() != null) {
        assertThat(Arrays.compare(((String) stats.upper()).codePoints().toArray(), codePoints))
            .isNotNegative();
      }
      if (value.length() < 32) {
        assertThat(stats).isEqualTo(new ColumnStats(value, value, null));
      }
    }
  }

  @Test
  void boundsHoldForTimestampsCutToMillisecondsInAnyZone() {
    var random = new Random(4);
    DateTimeFormatter format = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXX");
    for (int round = 0; round < 5000; round++) {
      long micros = random.nextLong(-62_135_000_000_000_000L, 253_402_000_000_000_000L);
      int oddSeconds = micros < 0 ? random.nextInt(60) : 0;
      ZoneOffset zone =
          random.nextBoolean()
              ? ZoneOffset.UTC
              : ZoneOffset.ofTotalSeconds(1800 * (1 + random.nextInt(20)) + oddSeconds);
      String json =
          '"' + format.format(Instant.EPOCH.plus(micros, ChronoUnit.MICROS).atOffset(zone)) + '"';
      ColumnStats stats = parse(Simple.TIMESTAMP, json, json);
      assertThat(micros).as(json).isBetween((Long) stats.lower(), (Long) stats.upper());
      assertThat((Long) stats.upper() - (Long) stats.lower()).isLessThan(121_000_000);
    }
  }

  @Test
  void boundsHoldForNumbersOfEveryKind() {
    var random = new Random(5);
    var widened =
        new Field(
            OptionalInt.empty(),
            "c",
            "c",
            Simple.DOUBLE,
            true,
            Optional.empty(),
            List.of(Simple.FLOAT),
            false,
            false);
    for (int round = 0; round < 3000; round++) {
      var exact = new BigDecimal(new BigInteger(100, random).subtract(BigInteger.TWO.pow(99)), 6);
      ColumnStats viaDouble =
          parse(new Type.Decimal(38, 6), "" + exact.doubleValue(), "" + exact.doubleValue());
      assertThat(exact).isBetween((BigDecimal) viaDouble.lower(), (BigDecimal) viaDouble.upper());
      BigDecimal cents = BigDecimal.valueOf(random.nextInt(), 2);
      assertThat(parse(new Type.Decimal(38, 2), cents.toString(), cents.toString()))
          .isEqualTo(new ColumnStats(cents, cents, null));

      float single = (float) random.nextGaussian();
      ColumnStats stats = parse(widened, "" + single, "" + single);
      assertThat((double) single).isBetween((Double) stats.lower(), (Double) stats.upper());

      long whole = random.nextLong();
      double twice = Math.scalb(random.nextGaussian(), random.nextInt(-200, 200));
      assertThat(parse(Simple.LONG, "" + whole, "" + whole))
          .isEqualTo(new ColumnStats(whole, whole, null));
      assertThat(parse(Simple.DOUBLE, "" + twice, "" + twice))
          .isEqualTo(new ColumnStats(twice, twice, null));
    }
  }

  @Test
  void leavesOutWhatIsNoSafeBound() {
    assertThat(parse(Simple.DOUBLE, "0.0", "\"NaN\"")).isEqualTo(new ColumnStats(-0.0, null, null));
    assertThat(parse(Simple.FLOAT, "\"-Infinity\"", "-0.0"))
        .isEqualTo(new ColumnStats(null, 0.0f, null));
    assertThat(parse(Simple.INT, "1.5", "99999999999")).isEqualTo(ColumnStats.UNKNOWN);
    assertThat(parse(Simple.DATE, "\"2024-02-30\"", "{\"a\":1}")).isEqualTo(ColumnStats.UNKNOWN);
    assertThat(parse(Simple.TIMESTAMP, "\"2024-01-01T00:00:00\"", "null"))
        .isEqualTo(ColumnStats.UNKNOWN);
    assertThat(
            parse(
                new Field(
                    OptionalInt.empty(),
                    "c",
                    "c",
                    Simple.STRING,
                    true,
                    Optional.empty(),
                    List.of(),
                    false,
                    true),
                "\"a\"",
                "\"B\""))
        .isEqualTo(ColumnStats.UNKNOWN);
  }

  @Test
  void trustsOnlyAllOrNoNullsOnceRowsAreDeleted() {
    var parser =
        new StatsParser(
            new Type.Struct(
                List.of(
                    Field.of("a", Simple.INT),
                    Field.of(
                        "s",
                        new Type.Struct(
                            List.of(Field.of("b", Simple.INT), Field.of("c", Simple.INT)))))),
            32);
    String json =
        "{\"nullCount\":{\"a\":0,\"gone\":{\"x\":[1]},\"s\":{\"b\":4,\"c\":10}},\"numRecords\":10}";
    assertThat(parser.parse(chars(json), false).columns())
        .extracting(ColumnStats::nulls)
        .containsExactly(0L, 4L, 10L);
    assertThat(parser.parse(chars(json), true).columns())
        .extracting(ColumnStats::nulls)
        .containsExactly(0L, null, 10L);
    assertThat(
            parser
                .parse(chars(json.replace("10}}", "10}},\"tightBounds\":false")), false)
                .columns())
        .extracting(ColumnStats::nulls)
        .containsExactly(0L, null, 10L);
  }

  @Test
  void mangledStatisticsAreUnknownAndNeverAnError() {
    var random = new Random(6);
    var parser =
        new StatsParser(
            new Type.Struct(
                List.of(
                    Field.of("n", new Type.Decimal(9, 2)),
                    Field.of("t", Simple.TIMESTAMP),
                    Field.of("d", Simple.DATE),
                    Field.of("s", Simple.STRING))),
            32);
    String json =
        "{\"numRecords\":3,\"minValues\":{\"n\":1.5e1,\"t\":\"2024-01-01T10:00:00.000+01:00\",\"d\":\"2024-01-01\",\"s\":\"a\\u00e9\"},\"nullCount\":{\"n\":1}}";
    String noise = "{}[]\":,-+.e9 \\T";
    for (int round = 0; round < 20_000; round++) {
      var mangled = new StringBuilder(json);
      for (int edit = random.nextInt(3); edit >= 0; edit--) {
        mangled.setCharAt(
            random.nextInt(json.length()), noise.charAt(random.nextInt(noise.length())));
      }
      assertThat(parser.parse(chars(mangled.toString()), false).columns().size()).isIn(0, 4);
    }
    for (int length = 0; length < json.length(); length++) {
      assertThat(parser.parse(chars(json.substring(0, length)), false).rows()).isEmpty();
    }
  }

  private static ColumnStats parse(Type type, String min, String max) {
    return parse(Field.of("c", type), min, max);
  }

  private static ColumnStats parse(Field field, String min, String max) {
    return new StatsParser(new Type.Struct(List.of(field)), 32)
        .parse(
            chars("{\"minValues\":{\"c\":" + min + "},\"maxValues\":{\"c\":" + max + "}}"), false)
        .columns()
        .get(0);
  }

  /** As delta-rs makes them: divided as doubles, and at scale 0 cast to a long. */
  @Test
  void decimalBoundsHoldAtEveryPrecisionAndScaleAfterADouble() {
    var random = new Random(5);
    for (int round = 0; round < 20_000; round++) {
      int precision = 1 + random.nextInt(38);
      var type =
          new Type.Decimal(precision, random.nextBoolean() ? 0 : random.nextInt(precision + 1));
      BigInteger limit = BigInteger.TEN.pow(1 + random.nextInt(precision));
      BigInteger digits =
          random.nextInt(9) == 0
              ? limit.subtract(BigInteger.ONE)
              : new BigInteger(130, random).mod(limit);
      var exact = new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
      double power = 1;
      for (int i = 0; i < type.scale(); i++) {
        power *= 10;
      }
      double inexact = exact.unscaledValue().doubleValue() / power;
      String text = type.scale() == 0 ? Long.toString((long) inexact) : Double.toString(inexact);

      ColumnStats stats = parse(type, text, text);

      assertThat(stats.lower() == null || exact.compareTo((BigDecimal) stats.lower()) >= 0)
          .as("%s in %s", exact, stats)
          .isTrue();
      assertThat(stats.upper() == null || exact.compareTo((BigDecimal) stats.upper()) <= 0)
          .as("%s in %s", exact, stats)
          .isTrue();
      assertThat(stats).isNotEqualTo(ColumnStats.UNKNOWN);
    }
  }

  private static char[] chars(String json) {
    return json.toCharArray();
  }
}
