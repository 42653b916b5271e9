package dev.trifold.parquet.copy;

import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.parquet.footer.FieldMatcher;
import dev.trifold.parquet.footer.LegacyCalendar;
import dev.trifold.parquet.footer.ParquetFooter;
import dev.trifold.parquet.footer.SchemaNode;
import dev.trifold.parquet.footer.StoredColumn;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * Works out a copy's schema. Fields keep the file's order and repetition, so that their levels hold
 * as they are, and neighbouring chunks stay neighbours.
 */
final class SchemaPlanner {
  /**
   * The leaf, always null, of a group that has no other: Parquet has no empty group. Avro allows
   * the name, and nobody would choose it.
   */
  static final String PLACEHOLDER = "_trifold_placeholder_7c1e94d2";

  /** Ids count down from here: far above a table's, and below those that Iceberg reserves. */
  private static final int FIRST_PLACEHOLDER_ID = Integer.MAX_VALUE - 1000;

  /** A field of the table, as the layout has it, with its node in the file and the way there. */
  private record Place(
      Field field,
      Field wanted,
      SchemaNode node,
      String column,
      List<String> path,
      LevelChange levels) {
    Place below(int child, SchemaNode childNode) {
      Field next = field.type().children().get(child);
      List<String> longer = new ArrayList<>(path);
      longer.add(next.physicalName());
      return new Place(
          next,
          wanted.type().children().get(child),
          childNode,
          path.isEmpty() ? next.name() : column + "." + next.name(),
          longer,
          levels);
    }

    Place with(LevelChange other) {
      return new Place(field, wanted, node, column, path, other);
    }
  }

  private final TableState state;
  private final DataFile file;
  private final CopyLayout layout;
  private final ParquetFooter footer;
  private final FieldMatcher matcher;
  private final Set<String> ancientColumns;
  private final List<List<String>> leftOut = new ArrayList<>();
  private int placeholders;

  /** Takes the columns that have the hazard of a legacy calendar. */
  SchemaPlanner(
      TableState state,
      DataFile file,
      CopyLayout layout,
      ParquetFooter footer,
      FieldMatcher matcher,
      Set<String> ancientColumns) {
    this.state = state;
    this.file = file;
    this.layout = layout;
    this.footer = footer;
    this.matcher = matcher;
    this.ancientColumns = ancientColumns;
  }

  /** Call it once. */
  CopiedField plan(SchemaNode root) {
    return struct(
        new Place(
            Field.of("", state.schema()),
            Field.of("", layout.schema()),
            root,
            "",
            List.of(),
            LevelChange.NONE),
        new SchemaElement("schema"));
  }

  List<List<String>> leftOut() {
    return leftOut;
  }

  private CopiedField struct(Place place, SchemaElement element) {
    boolean root = place.path().isEmpty();
    List<FieldMatcher.Match> matches = matcher.match(place.field().type().children(), place.node());
    var fieldsByNode = new IdentityHashMap<SchemaNode, Integer>();
    List<Field> absent = new ArrayList<>();
    List<CopiedField> implied = new ArrayList<>();
    for (int i = 0; i < matches.size(); i++) {
      SchemaNode read = matches.get(i).read();
      if (read != null && file.partitionValueOf(matches.get(i).field()).isEmpty()) {
        fieldsByNode.put(read, i);
      } else if (!root || !isPartition(i)) {
        Field wanted = place.wanted().type().children().get(i);
        Optional<Object> value = file.valueIfAbsent(matches.get(i).field());
        if (value.isPresent() && !root) {
          throw CopyRefusals.nestedDefault(
              file.location(), place.column() + "." + matches.get(i).field().name());
        }
        value.ifPresentOrElse(
            given -> implied.add(constant(wanted, given)), () -> absent.add(wanted));
      }
    }
    List<CopiedField> children = new ArrayList<>();
    for (SchemaNode node : place.node().children()) {
      Integer index = fieldsByNode.get(node);
      if (index == null) {
        leftOut.add(Stream.concat(place.path().stream(), Stream.of(node.name())).toList());
      } else if (!root || !isPartition(index)) {
        Place child = place.below(index, node);
        children.add(value(child, child.wanted().name(), node.element().getRepetition_type()));
      }
    }
    if (root) {
      children.addAll(implied);
      children.addAll(constants());
    }
    if (children.isEmpty()) {
      boolean isHollow = !root && state.schema().fields().get(0).reading().goesOnlyById();
      children.add(isHollow ? standIn(place, absent) : placeholder(place));
    }
    return new CopiedField(element.setNum_children(children.size()), children, null, absent);
  }

  /** Takes the repetition that is left for the node, once an array around it has taken its own. */
  private CopiedField value(Place place, String name, FieldRepetitionType repetition) {
    Type type = place.field().type();
    OptionalInt id = place.wanted().id();
    if (type instanceof Type.ListOf list) {
      FieldMatcher.Elements elements =
          FieldMatcher.elements(list, place.node(), repetition != REPEATED)
              .orElseThrow(() -> otherType(place));
      CopiedField element =
          value(
              place.below(0, elements.node()),
              "element",
              elements.twoLevels() ? REQUIRED : elements.node().element().getRepetition_type());
      return repeating(
          label(ParquetTypes.list(), name, id, elements.bare() ? REQUIRED : repetition),
          "list",
          List.of(element));
    }
    boolean group = !type.children().isEmpty() || type == Simple.VARIANT;
    if (repetition == REPEATED
        || (group ? place.node().children().isEmpty() : !place.node().isLeaf())) {
      throw otherType(place);
    }
    if (type instanceof Type.MapOf map) {
      return map(place, map, name, repetition);
    }
    if (type instanceof Type.Struct) {
      return struct(place, label(new SchemaElement(), name, id, repetition));
    }
    if (type == Simple.VARIANT) {
      CopiedField variant = verbatim(place, place.node());
      label(variant.element(), name, id, repetition);
      return variant;
    }
    Conversion conversion = conversionOf(place);
    return CopiedField.leaf(
        label(conversion.leaf(), name, id, repetition),
        new CopiedColumn.FromSource(place.column(), place.node(), conversion, place.levels()));
  }

  private Conversion conversionOf(Place place) {
    Type type = place.field().type();
    StoredColumn stored = StoredColumn.of(footer.metadata(), place.node());
    var calendar = new LegacyCalendar(stored, place.field(), footer);
    if (ancientColumns.contains(place.column())
        && !calendar.isSparksHybrid()
        && !place.field().reading().proleptic()) {
      throw CopyRefusals.unknownCalendar(file.location(), place.column());
    }
    return Conversion.ofForm(stored, place.field(), place.wanted().type())
        .or(
            () ->
                Conversion.of(
                    stored,
                    type,
                    place.wanted().type(),
                    calendar,
                    !layout.options().contains(CopyLayout.Option.WITHOUT_INT96)))
        .orElseThrow(() -> otherType(place));
  }

  private CopiedField map(
      Place place, Type.MapOf type, String name, FieldRepetitionType repetition) {
    List<SchemaNode> entry =
        FieldMatcher.entries(place.node()).orElseThrow(() -> otherType(place)).children();
    Place key = place.below(0, entry.get(0));
    FieldRepetitionType ofKey = key.node().element().getRepetition_type();
    List<CopiedField> pair =
        List.of(
            ofKey == OPTIONAL
                ? value(key.with(key.levels().requiring(key.node())), "key", REQUIRED)
                : value(key, "key", ofKey),
            value(
                place.below(1, entry.get(1)),
                "value",
                entry.get(1).element().getRepetition_type()));
    OptionalInt id = place.wanted().id();
    if (type.key().type() == Simple.STRING
        || !layout.options().contains(CopyLayout.Option.ONLY_STRING_MAPS)) {
      return repeating(label(ParquetTypes.map(), name, id, repetition), "key_value", pair);
    }
    return repeating(
        label(ParquetTypes.list(), name, id, repetition),
        "list",
        List.of(
            CopiedField.group(new SchemaElement("element").setRepetition_type(REQUIRED), pair)));
  }

  /** A part of a variant. It loses its id, which could be that of another column. */
  private static CopiedField verbatim(Place variant, SchemaNode node) {
    SchemaElement element = node.element().deepCopy();
    element.unsetField_id();
    if (element.isSetLogicalType() && !element.getLogicalType().isSet()) {
      element.unsetLogicalType(); // One that is newer than our Parquet cannot be written.
    }
    return node.isLeaf()
        ? CopiedField.leaf(
            element,
            new CopiedColumn.FromSource(
                variant.column(), node, Conversion.none(element), variant.levels()))
        : CopiedField.group(
            element, node.children().stream().map(child -> verbatim(variant, child)).toList());
  }

  private CopiedField placeholder(Place struct) {
    boolean numbered = layout.schema().fields().get(0).id().isPresent();
    OptionalInt id =
        numbered ? OptionalInt.of(FIRST_PLACEHOLDER_ID - placeholders++) : OptionalInt.empty();
    SchemaElement leaf = label(ParquetTypes.primitive(Simple.INT), PLACEHOLDER, id, OPTIONAL);
    return struct.path().isEmpty()
        ? CopiedField.leaf(leaf, new CopiedColumn.Repeated(leaf, null))
        : nullsIn(struct, leaf);
  }

  /**
   * One of the absent fields, written out. Spark reads a struct as null if the file has none of the
   * fields that it asks for, which a placeholder does not cure.
   */
  private CopiedField standIn(Place struct, List<Field> absent) {
    Field field =
        absent.stream()
            .filter(each -> each.type().children().isEmpty() && each.type() != Simple.VARIANT)
            .findFirst()
            .orElseThrow(() -> CopyRefusals.hollowStruct(file.location(), struct.column()));
    absent.remove(field);
    return nullsIn(
        struct, label(ParquetTypes.primitive(field.type()), field.name(), field.id(), OPTIONAL));
  }

  /** It takes the struct's nullness from one of the leaves that are left out, and no value. */
  private CopiedField nullsIn(Place struct, SchemaElement leaf) {
    SchemaNode witness = struct.node().leaves().findFirst().orElseThrow(() -> otherType(struct));
    return CopiedField.leaf(
        leaf,
        new CopiedColumn.FromSource(
            struct.column(),
            witness,
            Conversion.none(leaf),
            struct.levels().keepingOnly(struct.node())));
  }

  private List<CopiedField> constants() {
    List<CopiedField> constants = new ArrayList<>();
    for (int i = 0; i < state.partitionBy().size(); i++) {
      Field wanted =
          layout.schema().fields().get(state.schema().fields().indexOf(state.partitionBy().get(i)));
      constants.add(constant(wanted, file.partition().get(i)));
    }
    layout
        .constants()
        .forEach(constant -> constants.add(constant(constant.field(), constant.value())));
    return constants;
  }

  private static CopiedField constant(Field field, @Nullable Object value) {
    SchemaElement leaf =
        label(ParquetTypes.primitive(field.type()), field.name(), field.id(), OPTIONAL);
    return CopiedField.leaf(leaf, new CopiedColumn.Repeated(leaf, value));
  }

  private boolean isPartition(int index) {
    return state.partitionBy().contains(state.schema().fields().get(index));
  }

  private static CopiedField repeating(
      SchemaElement outer, String name, List<CopiedField> children) {
    return CopiedField.group(
        outer,
        List.of(CopiedField.group(new SchemaElement(name).setRepetition_type(REPEATED), children)));
  }

  private static SchemaElement label(
      SchemaElement element, String name, OptionalInt id, FieldRepetitionType repetition) {
    id.ifPresent(element::setField_id);
    return element.setName(name).setRepetition_type(repetition);
  }

  private TrifoldException otherType(Place place) {
    return CopyRefusals.otherType(
        file.location(), place.column(), place.field().type(), place.node().element());
  }
}
