package dev.trifold.parquet.copy;

import static dev.trifold.parquet.copy.CopyFixture.field;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;

/**
 * A random column in one of the forms that files have, with values for it.
 *
 * @param stored its Parquet schema, with places for its repetition and name
 * @param fill adds one value to a group under a name, and gives what a copy must show for it
 */
record RandomColumn(Type type, String stored, BiFunction<Group, String, Object> fill) {
  static RandomColumn of(Random random, int depth) {
    return switch (depth == 0 ? 9 : random.nextInt(9)) {
      case 0, 1 -> struct(random, depth);
      case 2 -> list(random, of(random, depth - 1));
      case 3 ->
          twoLevelList(random, random.nextBoolean() ? primitive(random) : struct(random, depth));
      case 4 -> map(random, primitive(random), of(random, depth - 1));
      default -> primitive(random);
    };
  }

  /** Its fields are stored in upper case. The table may lack some, or all, and has one more. */
  static RandomColumn struct(Random random, int depth) {
    List<Field> fields = new ArrayList<>(List.of(field(-1, "added", "added", Simple.LONG)));
    var stored = new StringBuilder();
    List<BiConsumer<Group, Map<String, Object>>> steps = new ArrayList<>();
    for (int i = random.nextInt(depth + 2); i >= 0; i--) {
      RandomColumn column = of(random, depth - 1);
      String name = "c" + i;
      String physical = "P" + i;
      String repetition =
          List.of("optional", "optional", "required", "repeated").get(random.nextInt(4));
      boolean bare = repetition.equals("repeated");
      boolean dropped = random.nextInt(5) == 0;
      stored.append(column.stored.formatted(repetition, physical));
      if (!dropped) {
        fields.add(field(-1, name, "p" + i, bare ? listOf(column) : column.type));
      }
      steps.add(
          (group, tree) -> {
            if (!repetition.equals("optional") || random.nextInt(5) > 0) {
              Object value =
                  bare
                      ? repeat(
                          random,
                          "list",
                          () -> Map.of("element", column.fill.apply(group, physical)))
                      : column.fill.apply(group, physical);
              if (!dropped) {
                tree.put(name, value);
              }
            }
          });
    }
    return new RandomColumn(
        new Type.Struct(fields),
        "%s group %s {" + stored + "}",
        (parent, name) -> {
          Group group = parent.addGroup(name);
          Map<String, Object> tree = new HashMap<>();
          steps.forEach(step -> step.accept(group, tree));
          return tree;
        });
  }

  private static RandomColumn list(Random random, RandomColumn element) {
    return new RandomColumn(
        listOf(element),
        "%s group %s (LIST) { repeated group bag {"
            + element.stored.formatted("optional", "item")
            + "}}",
        (parent, name) -> {
          Group list = parent.addGroup(name);
          return repeat(
              random,
              "list",
              () -> {
                Group slot = list.addGroup("bag");
                return random.nextInt(4) == 0
                    ? Map.of()
                    : Map.of("element", element.fill.apply(slot, "item"));
              });
        });
  }

  private static RandomColumn twoLevelList(Random random, RandomColumn element) {
    return new RandomColumn(
        listOf(element),
        "%s group %s (LIST) {" + element.stored.formatted("repeated", "array") + "}",
        (parent, name) -> {
          Group list = parent.addGroup(name);
          return repeat(random, "list", () -> Map.of("element", element.fill.apply(list, "array")));
        });
  }

  private static RandomColumn map(Random random, RandomColumn key, RandomColumn value) {
    String pair =
        key.stored.formatted(random.nextBoolean() ? "required" : "optional", "k")
            + value.stored.formatted("optional", "v");
    return new RandomColumn(
        new Type.MapOf(Field.of("key", key.type), Field.of("value", value.type)),
        "%s group %s (MAP) { repeated group map (MAP_KEY_VALUE) {" + pair + "}}",
        (parent, name) -> {
          Group map = parent.addGroup(name);
          return repeat(
              random,
              "key_value",
              () -> {
                Group entry = map.addGroup("map");
                Object first = key.fill.apply(entry, "k");
                return random.nextInt(4) == 0
                    ? Map.of("key", first)
                    : Map.of("key", first, "value", value.fill.apply(entry, "v"));
              });
        });
  }

  private static RandomColumn primitive(Random random) {
    int spread = random.nextBoolean() ? 5 : 1_000_000;
    IntSupplier numbers = () -> random.nextInt(spread) - spread / 2;
    return switch (random.nextInt(10)) {
      case 0 ->
          leaf(
              Simple.BOOLEAN,
              "boolean %s",
              numbers,
              (group, name, n) -> group.add(name, n > 0),
              n -> n > 0);
      case 1 ->
          leaf(Simple.INT, "int32 %s", numbers, (group, name, n) -> group.add(name, n), n -> n);
      case 2 ->
          leaf(
              Simple.LONG,
              "int32 %s",
              numbers,
              (group, name, n) -> group.add(name, n),
              n -> (long) n);
      case 3 ->
          leaf(
              Simple.LONG,
              "int64 %s",
              numbers,
              (group, name, n) -> group.add(name, (long) n << 30),
              n -> (long) n << 30);
      case 4 ->
          leaf(
              Simple.FLOAT,
              "float %s",
              numbers,
              (group, name, n) -> group.add(name, n + 0.5f),
              n -> n + 0.5f);
      case 5 ->
          leaf(
              Simple.DOUBLE,
              "double %s",
              numbers,
              (group, name, n) -> group.add(name, n + 0.1),
              n -> n + 0.1);
      case 6 ->
          leaf(
              Simple.TIMESTAMP,
              "int64 %s (TIMESTAMP(MILLIS,true))",
              numbers,
              (group, name, n) -> group.add(name, (long) n),
              n -> n * 1000L);
      case 7 ->
          leaf(
              new Type.Decimal(9, 2),
              "fixed_len_byte_array(4) %s (DECIMAL(9,2))",
              numbers,
              (group, name, n) -> group.add(name, bytes(n)),
              RandomColumn::bytes);
      default ->
          leaf(
              Simple.STRING,
              "binary %s",
              numbers,
              (group, name, n) -> group.add(name, text(n)),
              RandomColumn::text);
    };
  }

  private interface Adder {
    void add(Group group, String name, int number);
  }

  private static RandomColumn leaf(
      Type type, String stored, IntSupplier numbers, Adder adder, IntFunction<Object> shown) {
    return new RandomColumn(
        type,
        "%s " + stored + ";",
        (group, name) -> {
          int number = numbers.getAsInt();
          adder.add(group, name, number);
          return shown.apply(number);
        });
  }

  private static Binary bytes(int number) {
    return Binary.fromConstantByteArray(ByteBuffer.allocate(4).putInt(number).array());
  }

  private static Binary text(int number) {
    return Binary.fromString(number == 0 ? "" : (number % 3 == 0 ? "é" : "e") + number);
  }

  private static Type listOf(RandomColumn element) {
    return new Type.ListOf(Field.of("element", element.type));
  }

  private static Object repeat(Random random, String name, Supplier<Object> next) {
    List<Object> values = Stream.generate(next).limit(random.nextInt(4)).toList();
    return values.isEmpty() ? Map.of() : Map.of(name, values);
  }
}
