package dev.trifold.delta.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.delta.action.LogJson;
import dev.trifold.delta.value.PartitionValues;
import dev.trifold.delta.value.StatsParser;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaParserTest {
  private final List<String> warnings = new ArrayList<>();

  @Test
  void readsMappingWideningAndCollationAtEveryDepth() {
    Field field =
        parse(
                true,
                """
        {"name":"m","nullable":false,"type":{"type":"map","keyType":"string","valueType":{"type":"array","elementType":"long"}},
         "metadata":{"comment":"why","delta.columnMapping.id":7,"delta.columnMapping.physicalName":"col-1",
          "delta.columnMapping.nested.ids":{"col-1.key":8,"col-1.value.element":9},"__COLLATIONS":{"m.key":"icu.de"},
          "delta.typeChanges":[{"fromType":"integer","toType":"long","fieldPath":"value.element"}]}}""")
            .fields()
            .get(0);
    var map = (Type.MapOf) field.type();
    Field element = map.value().type().children().get(0);
    assertThat(List.of(field.id(), map.key().id(), map.value().id(), element.id()))
        .containsExactly(
            OptionalInt.of(7), OptionalInt.of(8), OptionalInt.empty(), OptionalInt.of(9));
    assertThat(field.physicalName()).isEqualTo("col-1");
    assertThat(field.comment()).contains("why");
    assertThat(map.key().collated()).isTrue();
    assertThat(element.formerTypes()).containsExactly(Type.Simple.INT);
    assertThat(map.key().formerTypes()).isEmpty();
  }

  @Test
  void ignoresMappingMetadataWhileMappingIsOff() {
    assertThat(
            parse(
                    false,
                    "{\"name\":\"a\",\"type\":\"long\",\"metadata\":{\"delta.columnMapping.id\":7,\"delta.columnMapping.physicalName\":\"col-1\"}}")
                .fields())
        .containsExactly(Field.of("a", Type.Simple.LONG));
  }

  @Test
  void leavesOutAVoidColumnWithAWarningAndRefusesAnUnknownType() {
    assertThat(
            parse(false, "{\"name\":\"a\",\"type\":\"long\"},{\"name\":\"v\",\"type\":\"void\"}")
                .fields())
        .hasSize(1);
    assertThat(warnings).singleElement().asString().startsWith("Column v is left out");
    assertThatThrownBy(() -> parse(false, "{\"name\":\"i\",\"type\":\"interval\"}"))
        .hasMessageContaining("Column i has the type interval,");
  }

  @Test
  void leavesOutStructsOfOnlyVoidButRefusesAnArrayOfThem() {
    String empty =
        struct(field("v", "\"void\"") + "," + field("w", struct(field("v", "\"void\""))));
    String mixed = struct(field("n", "\"long\"") + "," + field("inner", empty));

    assertThat(parse(false, field("s", mixed) + "," + field("outer", empty)).sql())
        .isEqualTo("struct<s:struct<n:long>>");
    assertThat(warnings)
        .satisfiesExactly(
            first -> assertThat(first).startsWith("Column s.inner is left out"),
            second -> assertThat(second).startsWith("Column outer is left out"));
    assertThatThrownBy(
            () -> parse(false, field("a", "{\"type\":\"array\",\"elementType\":" + empty + "}")))
        .hasMessageContaining("has no fields");
    assertThatThrownBy(() -> parse(false, field("outer", empty)))
        .hasMessageContaining("no columns");
  }

  @ParameterizedTest
  @CsvSource({
    "year, int, months",
    "year to month, int, months",
    "month, int, months",
    "day, long, microseconds",
    "day to second, long, microseconds",
    "hour to minute, long, microseconds"
  })
  void anIntervalIsANumberWithNoBoundsThatCannotPartition(String fields, String type, String unit) {
    String interval = "\"interval " + fields + "\"";
    Type.Struct schema =
        parse(
            false,
            field("i", interval)
                + ","
                + field("s", struct(field("i", interval)))
                + ","
                + field("n", "\"long\""));
    String bounds = "{\"i\":1,\"s\":{\"i\":1},\"n\":1}";
    String stats = "{\"numRecords\":1,\"minValues\":" + bounds + ",\"maxValues\":" + bounds + "}";

    assertThat(schema.sql()).isEqualTo("struct<i:%s,s:struct<i:%<s>,n:long>", type);
    assertThat(warnings).hasSize(2).allMatch(warning -> warning.endsWith(unit + "."));
    assertThat(new StatsParser(schema, 32).parse(stats.toCharArray(), false).columns())
        .containsExactly(ColumnStats.UNKNOWN, ColumnStats.UNKNOWN, new ColumnStats(1L, 1L, null));
    assertThatThrownBy(() -> new PartitionValues(schema.fields().subList(0, 1), warnings::add))
        .hasMessageContaining("partition column i is an interval");
  }

  @ParameterizedTest
  @ValueSource(ints = {SchemaParser.MAX_LEVELS, 100_000})
  void refusesASchemaThatIsTooDeep(int levels) {
    String type =
        "{\"type\":\"array\",\"elementType\":".repeat(levels) + "\"long\"" + "}".repeat(levels);
    assertThatThrownBy(() -> parse(false, "{\"name\":\"a\",\"type\":" + type + "}"))
        .hasMessageContaining("past the limit");
  }

  @Test
  void refusesASchemaThatIsTooWide() {
    IntFunction<String> columns =
        count ->
            IntStream.range(0, count)
                .mapToObj(i -> "{\"name\":\"c" + i + "\",\"type\":\"long\"}")
                .collect(Collectors.joining(","));
    assertThat(parse(false, columns.apply(SchemaParser.MAX_FIELDS)).fields())
        .hasSize(SchemaParser.MAX_FIELDS);
    assertThatThrownBy(() -> parse(false, columns.apply(SchemaParser.MAX_FIELDS + 1)))
        .hasMessageContaining("past the limit");
  }

  @Test
  void readsRetentionIntervals() {
    assertThat(Intervals.parse("INTERVAL 1 week 12 hours")).contains(Duration.ofHours(180));
    assertThat(Intervals.parse("30 days")).contains(Duration.ofDays(30));
    assertThat(Intervals.parse("interval soon")).isEmpty();
  }

  private static String field(String name, String type) {
    return "{\"name\":\"" + name + "\",\"type\":" + type + "}";
  }

  private static String struct(String fields) {
    return "{\"type\":\"struct\",\"fields\":[" + fields + "]}";
  }

  private Type.Struct parse(boolean mapped, String fields) {
    return new SchemaParser(
            mapped,
            TableFeatures.of(
                LogJson.MAPPER
                    .createObjectNode()
                    .set(
                        "writerFeatures",
                        LogJson.MAPPER.createArrayNode().add("typeWidening").add("collations")),
                warnings::add),
            warnings::add)
        .parse(struct(fields));
  }
}
