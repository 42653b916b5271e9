package dev.trifold.parquet.footer;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.model.Hazard.Kind;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Writes Delta tables of all {@link Pairings}, sorted by what {@link StoredForms} says of them, for
 * real readers to prove it. It is a program, since those have other versions of Parquet.
 *
 * <p>Beside each table, a {@code .tsv} has a line for each pairing: its column in the {@link
 * FormsFile}, its type, its description and its values.
 */
public final class FormTables {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<Kind> REFUSED_BY_HUDI = Set.of(Kind.MISREAD_FORM, Kind.NANOSECONDS);

  private FormTables() {}

  /**
   * Takes a folder. In its folders that are named for a target is each pairing that this refuses.
   */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    Map<String, List<Pairing>> tables = new TreeMap<>();
    List<Pairing> all = Pairings.all();
    for (int i = 0; i < all.size(); i++) {
      for (String table : tablesOf(all.get(i), i)) {
        tables.computeIfAbsent(table, name -> new ArrayList<>()).add(all.get(i));
      }
    }
    for (Map.Entry<String, List<Pairing>> table : tables.entrySet()) {
      write(folder.resolve(table.getKey()), table.getValue());
    }
  }

  private static List<String> tablesOf(Pairing pairing, int number) {
    List<Kind> hazards = pairing.hazards();
    List<String> tables = new ArrayList<>();
    if (pairing.spelling() == Pairing.Spelling.BOTH) {
      // A copy is the same whatever its source's spelling.
      tables.add("mirror");
    }
    if (hazards.equals(List.of(Kind.NARROWER_FLOAT))) {
      // The targets judge this one by the widening that the table's schema records.
      tables.add("unlisted");
      return tables;
    }
    if (hazards.isEmpty()) {
      tables.add("listed");
    } else if (hazards.equals(List.of(Kind.NEEDS_ROW_READER))) {
      tables.add("listed_unvectorized");
    } else {
      tables.addAll(List.of("unlisted", "iceberg/" + number));
    }
    if (hazards.stream().anyMatch(REFUSED_BY_HUDI::contains)) {
      tables.add("hudi/" + number);
    } else if (pairing.type() == Simple.TIMESTAMP_NTZ) {
      tables.add("hudi_ntz");
    } else {
      tables.add(isVectorizedByOldHudi(pairing) ? "hudi_plain" : "hudi_unvectorized");
    }
    return tables;
  }

  /** Not bytes and shorts, narrower types than the column's, or a timestamp stored with no zone. */
  private static boolean isVectorizedByOldHudi(Pairing pairing) {
    String form = pairing.form();
    if (pairing.type() instanceof Type.Decimal decimal) {
      return form.contains(decimal.sql().toUpperCase(Locale.ROOT));
    }
    return switch ((Simple) pairing.type()) {
      case BYTE, SHORT -> false;
      case INT -> !form.matches(".*(8|16),true.*");
      case LONG, DOUBLE -> !form.startsWith("int32") || form.contains("32,false");
      case TIMESTAMP -> !form.contains("false");
      default -> true;
    };
  }

  private static void write(Path table, List<Pairing> pairings) throws IOException {
    Path log = Files.createDirectories(table.resolve("_delta_log"));
    Path file = table.resolve("forms.parquet");
    new FormsFile(pairings).writeTo(file, false);
    List<Object> fields = new ArrayList<>(List.of(field("id", "integer")));
    List<String> described = new ArrayList<>();
    for (Pairing pairing : pairings) {
      String name = "c" + described.size();
      String type = pairing.type() == Simple.INT ? "integer" : pairing.type().sql();
      fields.add(field(name, type));
      fields.add(field(name + "_required", type));
      fields.add(field(name + "_struct", struct(List.of(field("value", type)))));
      fields.add(
          field(
              name + "_array", Map.of("type", "array", "elementType", type, "containsNull", true)));
      fields.add(
          field(
              name + "_map",
              Map.of(
                  "type",
                  "map",
                  "keyType",
                  "string",
                  "valueType",
                  type,
                  "valueContainsNull",
                  true)));
      described.add(
          String.join("\t", name, type, pairing.toString(), String.join("\t", pairing.values())));
    }
    Files.write(table.resolveSibling(table.getFileName() + ".tsv"), described);
    List<String> features = List.of("timestampNtz");
    List<String> actions = new ArrayList<>();
    for (Map<String, ?> action :
        List.of(
            Map.of(
                "protocol",
                Map.of(
                    "minReaderVersion",
                    3,
                    "minWriterVersion",
                    7,
                    "readerFeatures",
                    features,
                    "writerFeatures",
                    features)),
            Map.of(
                "metaData",
                Map.of(
                    "id", table.getFileName().toString(),
                    "format", Map.of("provider", "parquet", "options", Map.of()),
                    "schemaString", JSON.writeValueAsString(struct(fields)),
                    "partitionColumns", List.of(),
                    "configuration", Map.of())),
            Map.of(
                "add",
                Map.of(
                    "path", file.getFileName().toString(),
                    "partitionValues", Map.of(),
                    "size", Files.size(file),
                    "modificationTime", 0,
                    "dataChange", true,
                    "stats", JSON.writeValueAsString(Map.of("numRecords", FormsFile.ROWS)))))) {
      actions.add(JSON.writeValueAsString(action));
    }
    Files.write(log.resolve("0".repeat(20) + ".json"), actions);
  }

  private static Map<String, Object> struct(List<Object> fields) {
    return Map.of("type", "struct", "fields", fields);
  }

  private static Map<String, Object> field(String name, Object type) {
    return Map.of("name", name, "type", type, "nullable", true, "metadata", Map.of());
  }
}
