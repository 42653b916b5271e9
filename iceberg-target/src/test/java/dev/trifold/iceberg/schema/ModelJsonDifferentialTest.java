package dev.trifold.iceberg.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class ModelJsonDifferentialTest {
  private static final List<String> LEAVES =
      List.of(
          "boolean",
          "int",
          "long",
          "float",
          "double",
          "decimal(38, 2)",
          "date",
          "timestamp",
          "timestamptz",
          "string",
          "binary",
          "variant");
  private static final List<String> TEXTS = List.of("a", "two words", "\"quoted\"\\", "é\n日本");

  private final Random random = new Random(15);
  private int lastId;

  @Test
  void randomSchemasAndSpecsAreWrittenAsIcebergWritesThem() {
    for (int round = 0; round < 300; round++) {
      var schema = new Schema(round, fields(3));
      PartitionSpec.Builder builder = PartitionSpec.builderFor(schema).withSpecId(round);
      schema.columns().stream()
          .filter(column -> column.type().isPrimitiveType() && random.nextBoolean())
          .forEach(column -> builder.identity(column.name()));
      PartitionSpec spec = builder.build();

      assertThat(ModelJson.of(schema)).hasToString(SchemaParser.toJson(schema));
      assertThat(ModelJson.of(spec)).hasToString(PartitionSpecParser.toJson(spec));
    }
  }

  private List<Types.NestedField> fields(int depth) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (int left = random.nextInt(5); left > 0; left--) {
      int id = ++lastId;
      fields.add(
          Types.NestedField.optional(
              id, anyOf(TEXTS) + id, type(depth), random.nextBoolean() ? anyOf(TEXTS) : null));
    }
    return fields;
  }

  private Type type(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(6)) {
      case 0 -> Types.StructType.of(fields(depth - 1));
      case 1 -> Types.ListType.ofOptional(++lastId, type(depth - 1));
      case 2 -> Types.MapType.ofOptional(++lastId, ++lastId, type(depth - 1), type(depth - 1));
      default -> Types.fromTypeName(anyOf(LEAVES));
    };
  }

  private String anyOf(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
