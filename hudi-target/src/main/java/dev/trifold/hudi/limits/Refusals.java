package dev.trifold.hudi.limits;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.Remedies;
import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.DataPath;
import dev.trifold.hudi.format.Partitioning;
import dev.trifold.model.Column;
import dev.trifold.model.DataFile;
import dev.trifold.model.Hazard;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What Hudi's readers would misread, or could not read at all. */
public final class Refusals {
  private Refusals() {}

  public static void check(TableState state) {
    for (Column column : Column.allOf(state.schema())) {
      checkName(column);
      checkType(column);
    }
    for (Field field : state.partitionBy()) {
      Type type = field.type();
      if (type == Simple.TIMESTAMP || type == Simple.TIMESTAMP_NTZ || type == Simple.BINARY) {
        throw refusal(
            ErrorCode.HUDI_PARTITION_TYPE,
            "Hudi cannot read the "
                + type.sql()
                + " partition column "
                + field.name()
                + " right from folder names.",
            "Write the table again, partitioned by a date, number or string");
      }
    }
  }

  /** UniForm writes {@code .hoodie} itself, and would fail on ours or overwrite it. */
  public static void checkOwner(TableState state) {
    if (state.ownFormats().contains("hudi")) {
      throw refusal(
          ErrorCode.HUDI_UNIFORM,
          "The table has UniForm's Hudi switched on, which keeps .hoodie itself.",
          "Take hudi out of delta.universalFormat.enabledFormats and move UniForm's .hoodie away");
    }
  }

  /** Throws for a file whose footer shows what Hudi's readers get wrong. */
  public static void checkHazards(DataFile file) {
    file.hazards().forEach(hazard -> check(hazard, file.location()));
  }

  private static void check(Hazard hazard, Location file) {
    if (hazard.kind() == Hazard.Kind.NANOSECONDS) {
      throw TrifoldException.unsupported(
          ErrorCode.TIMESTAMP_UNIT,
          "Spark's Hudi reader throws on column "
              + hazard.column()
              + " in "
              + file.display()
              + ", because its timestamps are in nanoseconds.",
          Advice.of(Remedies.rewriteInDeltaRs(), " Or ", Fix.syncTo("hudi-mirror"), "."));
    }
    if (hazard.kind() == Hazard.Kind.MISREAD_FORM || hazard.kind() == Hazard.Kind.NARROWER_FLOAT) {
      throw TrifoldException.unsupported(
          ErrorCode.PARQUET_FORM,
          "Spark's Hudi reader would misread column "
              + hazard.column()
              + " in "
              + file.display()
              + ", because the file stores it in a form of Parquet that is unusual for its type.",
          Advice.of(Remedies.rewriteInSpark(""), " Or ", Fix.syncTo("hudi-mirror"), "."));
    }
    // The other kinds are fine, since Spark reads Hudi's files with the reader it uses for Delta's.
    if (hazard.kind() == Hazard.Kind.FOUND_ONLY_BY_ID
        || hazard.kind() == Hazard.Kind.FOREIGN_FIELD_IDS) {
      throw refusal(
          ErrorCode.HUDI_COLUMN_MAPPING,
          "Hudi finds columns by name, and in "
              + file.display()
              + " the name and the field id of "
              + hazard.column()
              + " do not go together.",
          withoutStop(Remedies.rewriteInSpark("")));
    }
  }

  public static void checkPartitioning(List<String> stored, List<String> wanted) {
    if (!Partitioning.canFollow(stored, wanted)) {
      throw refusal(
          ErrorCode.HUDI_PARTITIONING_CHANGED,
          "The partition columns changed from "
              + stored
              + " to "
              + wanted
              + ", and no Hudi commit can change them.",
          Advice.of(Fix.reset("hudi"), " and sync again"));
    }
  }

  /** Gives the path of a file that readers can be pointed at. */
  public static DataPath check(DataFile file, Location table) {
    if (file.deletionVector().isPresent() && file.deletionVector().get().cardinality() > 0) {
      throw refusal(
          ErrorCode.HUDI_DELETION_VECTORS,
          "Hudi cannot apply deletion vectors, and " + file.location().display() + " has one.",
          "In Spark, set delta.enableDeletionVectors to false and run REORG TABLE ... APPLY (PURGE)");
    }
    Optional<DataPath> path = DataPath.of(file.location(), table);
    if (path.isEmpty()) {
      throw refusal(
          ErrorCode.HUDI_FILE_OUTSIDE_TABLE,
          "Hudi reads only files in the table's folder, and "
              + file.location().display()
              + " is outside it.",
          "Rewrite the table into its own folder, as a deep clone does");
    }
    String name = path.get().name();
    // Hudi takes the last two for its own log files and file-group prefixes.
    if (!name.contains(".parquet") || name.startsWith(".") || name.contains("_fg%3D")) {
      throw refusal(
          ErrorCode.HUDI_FILE_NAME,
          "Hudi would not take " + file.location().display() + " for a Parquet file, by its name.",
          withoutStop(Remedies.rewrite("")));
    }
    checkHazards(file);
    return path.get();
  }

  static TrifoldException refusal(ErrorCode code, String problem, String remedy) {
    return refusal(code, problem, Advice.of(remedy));
  }

  private static TrifoldException refusal(ErrorCode code, String problem, Advice remedy) {
    return TrifoldException.unsupported(
        code, problem, Advice.of(remedy, ", or ", Fix.syncTo("iceberg", "hudi-mirror"), "."));
  }

  static String withoutStop(String sentence) {
    return sentence.substring(0, sentence.length() - 1);
  }

  private static void checkName(Column column) {
    Field field = column.field();
    if (!field.physicalName().equals(field.name())) {
      throw refusal(
          ErrorCode.HUDI_COLUMN_MAPPING,
          "Hudi finds columns by name, and under column mapping the files call "
              + column.name()
              + " '"
              + field.physicalName()
              + "'.",
          "Set delta.columnMapping.mode to none, which rewrites the files");
    }
    if (!isAvroName(field.name())) {
      throw refusal(
          ErrorCode.HUDI_COLUMN_NAME,
          "Hudi's schemas are Avro, which does not allow the column name '" + column.name() + "'.",
          "Rewrite the table with names of letters, digits and underscores that start with no digit");
    }
    if (column.path().size() == 1 && field.name().toLowerCase(Locale.ROOT).startsWith("_hoodie_")) {
      throw refusal(
          ErrorCode.HUDI_COLUMN_NAME,
          "Hudi would take the column " + column.name() + " for one of its own.",
          "Rewrite the table with another name for it");
    }
  }

  public static void checkNotVariant(Column column) {
    if (column.type() == Simple.VARIANT) {
      throw TrifoldException.unsupported(
          ErrorCode.HUDI_VARIANT,
          "Hudi's table version 6 has no type for the variant column " + column.name() + ".",
          Advice.of(Fix.syncTo("iceberg").with("iceberg_version", "3"), "."));
    }
  }

  private static void checkType(Column column) {
    checkNotVariant(column);
    Type type = column.type();
    if (type instanceof Type.MapOf map && map.key().type() != Simple.STRING) {
      throw refusal(
          ErrorCode.HUDI_MAP_KEY,
          "Hudi's maps have string keys, and "
              + column.name()
              + " has keys of type "
              + map.key().type().sql()
              + ".",
          "Store it with string keys or as an array of structs");
    }
    for (Type former : column.field().formerTypes()) {
      // Hudi casts the others right. It takes a float through its text, so 1.1f becomes 1.1.
      if (former == Simple.FLOAT || former == Simple.DATE) {
        throw refusal(
            ErrorCode.HUDI_TYPE_WIDENING,
            "Hudi would misread the older files of "
                + column.name()
                + ", which was widened from "
                + former.sql()
                + " to "
                + type.sql()
                + ".",
            "Run ALTER TABLE ... DROP FEATURE typeWidening, which rewrites them");
      }
    }
  }

  /** As Avro's Java library has it, which allows the letters of any script. */
  public static boolean isAvroCharacter(char c, boolean first) {
    return c == '_' || Character.isLetter(c) || (!first && Character.isDigit(c));
  }

  private static boolean isAvroName(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (!isAvroCharacter(name.charAt(i), i == 0)) {
        return false;
      }
    }
    return !name.isEmpty();
  }
}
