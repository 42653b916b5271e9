package dev.trifold.hudi.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.hudi.limits.PartitionFolders;
import dev.trifold.model.DataFile;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import java.math.BigInteger;
import java.time.temporal.ValueRange;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * The mirror's partition folders. It has the source's, unless a reader would misread one: Trino
 * takes a null for a text or throws on it, and drops the fraction of a timestamp. Then all copies
 * lie in one folder, and the partition columns are ordinary ones.
 *
 * @param columns as the mirror names them; none for one folder
 */
public record MirrorPartitions(List<String> columns) {
  public static final TargetProvider.Choice CHOICE =
      new TargetProvider.Choice(
          "mirror_partitions",
          List.of("on", "off"),
          "Whether the Hudi mirror has the table's partitions; a sync remembers it. A change copies every file again. Default: the mirror's, or on.");

  static final MirrorPartitions NONE = new MirrorPartitions(List.of());

  private static final Set<Type> TYPES =
      Set.of(
          Simple.STRING,
          Simple.BOOLEAN,
          Simple.BYTE,
          Simple.SHORT,
          Simple.INT,
          Simple.LONG,
          Simple.DATE);

  /** A file system's limit on a name, and a metastore's on a value. */
  private static final int MAX_SEGMENT_BYTES = 255;

  /** A metastore's limit on a partition's name is 767. */
  private static final int MAX_FOLDER_LENGTH = 700;

  /** From 1583 to 9999, in which every reader spells a date alike. */
  private static final ValueRange DAYS = ValueRange.of(-141_349, 2_932_896);

  /** Empty if the mirror is to keep what it has. */
  public static Optional<Boolean> askedIn(TargetSettings settings) {
    return Optional.ofNullable(settings.choices().get(CHOICE.key())).map("on"::equals);
  }

  /** The table's, if their types allow it. */
  static MirrorPartitions of(TableState state) {
    return state.partitionBy().stream().allMatch(column -> TYPES.contains(column.type()))
        ? new MirrorPartitions(
            MirrorSchema.shown(state, true).partitionBy().stream().map(Field::name).toList())
        : NONE;
  }

  public boolean isFlat() {
    return columns.isEmpty();
  }

  /** Empty if a value has no folder that all readers get right. */
  Optional<String> folderOf(TableState state, DataFile file) {
    var folder = new StringJoiner("/");
    for (int i = 0; i < columns.size(); i++) {
      Object value = file.partition().get(i);
      Type type = state.partitionBy().get(i).type();
      if (value == null
          || (type == Simple.DATE && !DAYS.isValidValue((Integer) value))
          || (value instanceof String text && !isPlain(text))) {
        return Optional.empty();
      }
      String segment = PartitionFolders.segment(Field.of(columns.get(i), type), value);
      if (segment.getBytes(UTF_8).length > MAX_SEGMENT_BYTES) {
        return Optional.empty();
      }
      folder.add(segment);
    }
    return Optional.of(folder.toString()).filter(path -> path.length() <= MAX_FOLDER_LENGTH);
  }

  /**
   * Whether a folder's value is one of the partition column at its depth. Under a filter, Spark
   * parses every folder's name so, whichever column it names, and throws if it cannot.
   */
  static boolean canParse(TableState state, String folder) {
    Type type = state.partitionBy().get(depthOf(folder) - 1).type();
    String value = folder.substring(folder.lastIndexOf('=') + 1);
    if (type == Simple.STRING || type == Simple.BOOLEAN) {
      return true;
    }
    return value.matches(type == Simple.DATE ? "\\d{4}-\\d\\d-\\d\\d" : "-?\\d+")
        && (type == Simple.DATE
            || new BigInteger(value).bitLength()
                < (type == Simple.LONG ? Long.SIZE : Integer.SIZE));
  }

  /** Whether a folder is one in which readers look for copies. */
  boolean has(String folder) {
    return depthOf(folder) == columns.size() && leadsTo(folder);
  }

  /** Whether a folder is such a one, or lies above such. */
  boolean leadsTo(String folder) {
    String[] segments = folder.split("/", -1);
    return depthOf(folder) <= columns.size()
        && IntStream.range(0, depthOf(folder))
            .allMatch(i -> segments[i].startsWith(columns.get(i) + "="));
  }

  private static int depthOf(String folder) {
    return folder.isEmpty() ? 0 : folder.split("/", -1).length;
  }

  /** Not a spelling of null, and nothing that a metastore trims or cannot store. */
  private static boolean isPlain(String text) {
    return !text.isEmpty()
        && text.equals(text.strip())
        && !text.equals("\\N")
        && !text.equals(PartitionFolders.NULL)
        && !text.equals("default")
        && text.chars()
            .noneMatch(c -> Character.isISOControl(c) || Character.isSurrogate((char) c));
  }
}
