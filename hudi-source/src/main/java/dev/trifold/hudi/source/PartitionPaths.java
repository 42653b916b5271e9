package dev.trifold.hudi.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.jspecify.annotations.Nullable;

/** Takes partition values from folder names, as Hudi's readers do. */
final class PartitionPaths {
  private static final String DERIVED = ":derived";
  private static final Pattern PLAIN_GENERATOR =
      Pattern.compile(
          "org\\.apache\\.(hudi\\.keygen\\.(Simple|Complex|Custom|AutoRecordGenWrapper)(Avro)?|spark\\.sql\\.hudi\\.command\\.(Sql|MergeInto))KeyGenerator");

  /** The text of the other types depends on the writer's settings. */
  private static final Set<Type> PLAIN_TYPES =
      Set.of(
          Type.Simple.STRING,
          Type.Simple.INT,
          Type.Simple.LONG,
          Type.Simple.DATE,
          Type.Simple.BOOLEAN);

  private final List<String> fields;
  private final Type.Struct schema;
  private final boolean escaped;
  private final boolean hiveStyle;

  PartitionPaths(HoodieTableConfig config, TableState state) {
    this.fields = fieldsOf(config);
    this.schema = state.schema();
    this.escaped = Boolean.parseBoolean(config.getUrlEncodePartitioning());
    this.hiveStyle = Boolean.parseBoolean(config.getHiveStylePartitioningEnable());
    if (config.shouldDropPartitionColumns() && state.partitionBy().size() < fields.size()) {
      throw TrifoldException.unsupported(
          ErrorCode.UNSUPPORTED_PARTITION_TYPE,
          "Only the folder names hold the partition columns "
              + fields
              + ", in a form that Trifold cannot be sure of.",
          "Write the table again, with the partition columns in its files.");
    }
  }

  /** A field whose folder is not simply its value is marked so. */
  static List<String> fieldsOf(HoodieTableConfig config) {
    String generator = Objects.requireNonNullElse(config.getKeyGeneratorClassName(), "");
    List<String> declared =
        HoodieTableConfig.getPartitionFieldsForKeyGenerator(config).orElse(List.of()).stream()
            .map(String::strip)
            .filter(field -> !field.isEmpty())
            .toList();
    // Before table version 8, the kinds of a custom generator's fields are not recorded.
    boolean plain =
        (generator.isEmpty() || PLAIN_GENERATOR.matcher(generator).matches())
            && !config.getSlashSeparatedDatePartitioning();
    return declared.stream()
        .map(
            field -> {
              String[] parts = field.split(":");
              return parts[0]
                  + (plain
                          && (parts.length == 1
                              ? !generator.contains("Custom")
                              : parts[1].equalsIgnoreCase("simple"))
                      ? ""
                      : DERIVED);
            })
        .toList();
  }

  /** Empty if the targets take the column from the files alone. */
  static Optional<Type.Field> columnOf(String field, Type.Struct schema) {
    return schema.fields().stream()
        .filter(column -> column.name().equals(field) && PLAIN_TYPES.contains(column.type()))
        .findAny();
  }

  List<@Nullable Object> valuesOf(String folder) {
    List<@Nullable Object> values = new ArrayList<>();
    List<String> segments = segmentsOf(folder);
    for (int i = 0; i < fields.size(); i++) {
      Optional<Type.Field> column = columnOf(fields.get(i), schema);
      try {
        if (column.isPresent()) {
          values.add(
              parse(segments.size() == fields.size() ? segments.get(i) : null, column.get()));
        }
      } catch (IllegalArgumentException | DateTimeException e) {
        throw TrifoldException.unsupported(
            ErrorCode.HUDI_PARTITION_FOLDER,
            "The folder '"
                + folder
                + "' does not tell the value of partition column "
                + fields.get(i)
                + ".",
            "Write the table again with hoodie.datasource.write.partitionpath.urlencode=true.");
      }
    }
    return Collections.unmodifiableList(values);
  }

  /** A value may have slashes in it. */
  private List<String> segmentsOf(String folder) {
    if (fields.size() == 1) {
      return List.of(folder);
    }
    String names =
        fields.stream()
            .map(field -> Pattern.quote(field.replace(DERIVED, "") + "="))
            .collect(Collectors.joining("|"));
    return List.of(folder.split(hiveStyle ? "/(?=" + names + ")" : "/", -1));
  }

  private @Nullable Object parse(@Nullable String segment, Type.Field column) {
    if (segment == null) {
      throw new IllegalArgumentException("no segment");
    }
    String prefix = column.name() + "=";
    String text = segment.startsWith(prefix) ? segment.substring(prefix.length()) : segment;
    if (text.equals(PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH)) {
      return null;
    }
    String plain = PartitionPathEncodeUtils.unescapePathName(text);
    // Hudi's Spark reader decodes a folder whatever the table says, and its other readers do not.
    if (!escaped && !plain.equals(text)) {
      throw new IllegalArgumentException("may or may not be escaped");
    }
    text = plain;
    return switch ((Type.Simple) column.type()) {
      case INT -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case DATE ->
          Integer.valueOf(Math.toIntExact(LocalDate.parse(text.replace('/', '-')).toEpochDay()));
      case BOOLEAN -> Boolean.valueOf(text);
      default -> text;
    };
  }
}
