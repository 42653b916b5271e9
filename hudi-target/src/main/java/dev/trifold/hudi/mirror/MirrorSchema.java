package dev.trifold.hudi.mirror;

import dev.trifold.hudi.format.CommitSchema;
import dev.trifold.hudi.limits.ReaderWarnings;
import dev.trifold.hudi.limits.Refusals;
import dev.trifold.model.Column;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;

/** A table's columns as the mirror has them: with names that Avro allows, and only string maps. */
public final class MirrorSchema {
  /**
   * A column that no file has. Hudi 1.x reads a plain long as the timestamp_ntz that the commit
   * declares only if the schema also has a timestamp in milliseconds, and throws otherwise.
   */
  public static final String LOCAL_TIME_MARKER = "_hoodie_local_timestamps";

  private static final String META_PREFIX = "_hoodie_";
  private static final Field COMMIT_TIME =
      Field.of(META_PREFIX + "commit_time", Type.Simple.STRING);

  private final Type.Struct source;
  private final Type.Struct renamed;
  private final Type.Struct inCopies;

  public MirrorSchema(Type.Struct source) {
    this.source = source;
    this.renamed = renamed(source, true);
    this.inCopies = (Type.Struct) withoutLocalTimes(renamed);
  }

  /**
   * The state as a catalog must declare it. Without folders, partition columns are ordinary ones.
   */
  public static TableState shown(TableState state, boolean partitioned) {
    Type.Struct schema = new MirrorSchema(state.schema()).shown();
    return new TableState(
        state.position(),
        schema,
        state.partitionBy().stream()
            .filter(column -> partitioned)
            .map(column -> schema.fields().get(state.schema().fields().indexOf(column)))
            .toList(),
        state.hiddenColumns(),
        state.description(),
        state.fileRetention(),
        state.ownFormats(),
        state.mappedById());
  }

  private Type.Struct shown() {
    return (Type.Struct) shownForm(inCopies);
  }

  /** The schema of every {@link #layout}. */
  public Type.Struct inCopies() {
    return inCopies;
  }

  public CopyLayout layout(String commitTime) {
    return new CopyLayout(
        inCopies,
        List.of(new CopyLayout.Constant(COMMIT_TIME, commitTime)),
        Set.of(CopyLayout.Option.WITHOUT_DELETED_ROWS, CopyLayout.Option.ONLY_STRING_MAPS));
  }

  /** Throws {@code UNSUPPORTED} for a column that has no form in Hudi. */
  public String avro() {
    Column.allOf(source).forEach(Refusals::checkNotVariant);
    var shown = (Type.Struct) withoutLocalTimesInLists(shownForm(renamed));
    return Column.allOf(shown).stream()
            .anyMatch(column -> column.type() == Type.Simple.TIMESTAMP_NTZ)
        ? CommitSchema.withMillisColumn(shown, LOCAL_TIME_MARKER)
        : CommitSchema.of(shown);
  }

  public List<String> warnings() {
    List<String> names = new ArrayList<>();
    List<String> maps = new ArrayList<>();
    List<String> localTimes = new ArrayList<>();
    List<Column> before = Column.allOf(source);
    List<Column> after = Column.allOf(inCopies);
    for (int i = 0; i < before.size(); i++) {
      Column column = before.get(i);
      if (!column.field().name().equals(after.get(i).field().name())) {
        names.add("'" + column.name() + "' as " + after.get(i).name());
      }
      if (becomesAnArray(column.type())) {
        maps.add(column.name());
      }
      if (column.type() == Type.Simple.TIMESTAMP_NTZ) {
        localTimes.add(column.name());
      }
    }
    List<String> warnings = new ArrayList<>();
    ReaderWarnings.add(
        warnings, names, "The mirror escapes the names that Avro forbids or Hudi reserves.");
    ReaderWarnings.add(
        warnings,
        maps,
        "Hudi's maps have string keys, so the mirror shows others as arrays of key and value."
            + " Use map_from_entries to get the map.");
    ReaderWarnings.add(
        warnings,
        localTimes,
        "Spark with Hudi 1.x reads timestamp_ntz as such, except inside an array. There, and in Hudi"
            + " 0.15, Trino and catalogs, it is a bigint: the microseconds since 1970.");
    return warnings;
  }

  private static Type renamed(Type type) {
    if (type instanceof Type.Struct struct) {
      return renamed(struct, false);
    }
    return type.withChildren(field -> with(field, field.name(), renamed(field.type())));
  }

  /** A name that needs no change keeps it, so an escaped one gives way in a collision. */
  private static Type.Struct renamed(Type.Struct struct, boolean topLevel) {
    Set<String> taken = new HashSet<>();
    for (Field field : struct.fields()) {
      if (escaped(field.name(), topLevel).equals(field.name())) {
        taken.add(field.name().toLowerCase(Locale.ROOT));
      }
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : struct.fields()) {
      String name = escaped(field.name(), topLevel);
      while (!name.equals(field.name()) && !taken.add(name.toLowerCase(Locale.ROOT))) {
        name += "_";
      }
      fields.add(with(field, name, renamed(field.type())));
    }
    return new Type.Struct(fields);
  }

  private static String escaped(String name, boolean topLevel) {
    boolean reserved = topLevel && name.toLowerCase(Locale.ROOT).startsWith(META_PREFIX);
    var escaped = new StringBuilder();
    for (int c : name.codePoints().toArray()) {
      boolean first = escaped.isEmpty();
      if (Character.isBmpCodePoint(c)
          && Refusals.isAvroCharacter((char) c, first)
          && !(first && reserved)) {
        escaped.append((char) c);
      } else {
        escaped.append("_x").append(Integer.toHexString(c));
      }
    }
    return name.isEmpty() ? "_" : escaped.toString();
  }

  /**
   * Hudi 0.15 takes Avro's local timestamp for a long, and throws if a file says otherwise. For
   * Hudi 1.x, see {@link #LOCAL_TIME_MARKER}.
   */
  private static Type withoutLocalTimes(Type type) {
    return type == Type.Simple.TIMESTAMP_NTZ
        ? Type.Simple.LONG
        : type.withChildren(field -> with(field, field.name(), withoutLocalTimes(field.type())));
  }

  /**
   * Hudi 1.x matches a file's fields to the commit's by name, and names a list's parts otherwise.
   */
  private static Type withoutLocalTimesInLists(Type type) {
    return type instanceof Type.ListOf
        ? withoutLocalTimes(type)
        : type.withChildren(
            field -> with(field, field.name(), withoutLocalTimesInLists(field.type())));
  }

  private static Type shownForm(Type type) {
    Type shown = type.withChildren(field -> with(field, field.name(), shownForm(field.type())));
    return becomesAnArray(shown)
        ? new Type.ListOf(Field.of("element", new Type.Struct(shown.children())))
        : shown;
  }

  private static boolean becomesAnArray(Type type) {
    return type instanceof Type.MapOf map && map.key().type() != Type.Simple.STRING;
  }

  /** With no id, since Hudi's readers find columns by name. */
  private static Field with(Field field, String name, Type type) {
    return field.as(OptionalInt.empty(), name, field.physicalName(), type);
  }
}
