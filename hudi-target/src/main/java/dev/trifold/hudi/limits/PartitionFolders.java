package dev.trifold.hudi.limits;

import dev.trifold.error.ErrorCode;
import dev.trifold.hudi.format.DataPath;
import dev.trifold.model.DataFile;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.storage.PercentEscapes;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Hudi takes partition values from folder names, and for an equality filter it looks only in the
 * folder that it would have named itself. So a file must lie in exactly that folder.
 */
public final class PartitionFolders {
  public static final String NULL = PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH;

  private final List<Field> columns;
  private final Map<String, List<@Nullable Object>> checked = new HashMap<>();

  public PartitionFolders(List<Field> columns) {
    this.columns = columns;
  }

  public void check(DataPath path, DataFile file) {
    if (file.partition().equals(checked.get(path.folder()))) {
      return;
    }
    var folder = new StringJoiner("/");
    for (int i = 0; i < columns.size(); i++) {
      folder.add(segment(columns.get(i), file.partition().get(i)));
    }
    if (!folder.toString().equals(path.folder())
        && PercentEscapes.decode(folder.toString()).equals(PercentEscapes.decode(path.folder()))) {
      throw Refusals.refusal(
          ErrorCode.HUDI_PARTITION_FOLDER,
          "The folder '"
              + path.folder()
              + "' escapes its partition value in another way than Hudi does, as delta-rs does with spaces and accents."
              + " For a filter on that value, Hudi would look in '"
              + folder
              + "' and find no rows.",
          "Keep partition values to ASCII letters, digits, '-', '_' and '.', or write the table only with Spark");
    }
    if (!folder.toString().equals(path.folder())) {
      throw Refusals.refusal(
          ErrorCode.HUDI_PARTITION_FOLDER,
          "Hudi goes by folder names, and would look for "
              + file.location().display()
              + (columns.isEmpty() ? " in the table's own folder." : " in '" + folder + "'."),
          "Switch off delta.randomizeFilePrefixes and column mapping if they are on, and write the table again");
    }
    checked.put(path.folder(), file.partition());
  }

  /** The folders of the files that were checked. */
  public Set<String> seen() {
    return checked.keySet();
  }

  /** Each column's text, unescaped; Hive's default partition name for null. */
  public static List<String> textsIn(String folder) {
    List<String> texts = new ArrayList<>();
    if (!folder.isEmpty()) {
      for (String segment : folder.split("/")) {
        texts.add(
            PartitionPathEncodeUtils.unescapePathName(segment.substring(segment.indexOf('=') + 1)));
      }
    }
    return texts;
  }

  /** The value that a reader takes a folder's text for. */
  public static @Nullable Object valueOf(String text, String sqlType) {
    if (text.equals(NULL)) {
      return null;
    }
    return switch (sqlType) {
      case "string" -> text;
      case "boolean" -> Boolean.valueOf(text);
      case "int" -> Integer.valueOf(text);
      case "long" -> Long.valueOf(text);
      case "float" -> Float.valueOf(text);
      case "double" -> Double.valueOf(text);
      case "date" -> Integer.valueOf((int) LocalDate.parse(text).toEpochDay());
      default -> new BigDecimal(text);
    };
  }

  public static String segment(Field column, @Nullable Object value) {
    if (value == null) {

      return column.name() + "=" + NULL;
    }
    String text =
        column.type() == Type.Simple.DATE
            ? LocalDate.ofEpochDay((Integer) value).toString()
            : value.toString();
    if (text.isEmpty() || text.equals(NULL)) {
      throw Refusals.refusal(
          ErrorCode.HUDI_PARTITION_VALUE,
          "Hudi would read the value '"
              + text
              + "' of partition column "
              + column.name()
              + " as null.",
          "Change that value");
    }
    return column.name() + "=" + PartitionPathEncodeUtils.escapePathName(text);
  }
}
