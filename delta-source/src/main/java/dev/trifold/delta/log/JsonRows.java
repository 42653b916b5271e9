package dev.trifold.delta.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trifold.delta.action.LogJson;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Gives a checkpoint's rows the shape of the commits' JSON, so that one parser serves both. */
final class JsonRows extends RecordMaterializer<ObjectNode> {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private final Group root;

  JsonRows(MessageType schema) {
    root = new Group(schema, row -> {});
  }

  @Override
  public ObjectNode getCurrentRecord() {
    return root.fields;
  }

  @Override
  public GroupConverter getRootConverter() {
    return root;
  }

  private static Converter converter(Type type, Consumer<JsonNode> parent) {
    return type.isPrimitive()
        ? new Leaf(type.asPrimitiveType(), parent)
        : new Group(type.asGroupType(), parent);
  }

  /** A struct, or the wrapper of a list or map, which is told by its one repeated field. */
  private static final class Group extends GroupConverter {
    private final Converter[] children;
    private final Consumer<JsonNode> parent;
    private final boolean isList;
    private ObjectNode fields = LogJson.MAPPER.createObjectNode();
    private ArrayNode elements = LogJson.MAPPER.createArrayNode();

    Group(GroupType type, Consumer<JsonNode> parent) {
      this.parent = parent;
      children = new Converter[type.getFieldCount()];
      boolean wrapper =
          children.length == 1 && type.getType(0).isRepetition(Type.Repetition.REPEATED);
      isList =
          wrapper
              && (type.getType(0).isPrimitive()
                  || type.getType(0).asGroupType().getFieldCount() == 1);
      for (int i = 0; i < children.length; i++) {
        String name = type.getFieldName(i);
        if (isList) {
          children[i] =
              converter(
                  type.getType(i),
                  item ->
                      elements.add(
                          item.isObject() && !item.isEmpty() ? item.elements().next() : item));
        } else if (wrapper) {
          // Parquet fixes the order of an entry's two fields, but not their names.
          String key = type.getType(i).asGroupType().getFieldName(0);
          String value = type.getType(i).asGroupType().getFieldName(1);
          children[i] =
              converter(
                  type.getType(i), entry -> fields.set(entry.path(key).asText(), entry.get(value)));
        } else {
          children[i] = converter(type.getType(i), value -> fields.set(name, value));
        }
      }
    }

    @Override
    public Converter getConverter(int index) {
      return children[index];
    }

    @Override
    public void start() {
      if (isList) {
        elements = LogJson.MAPPER.createArrayNode();
      } else {
        fields = LogJson.MAPPER.createObjectNode();
      }
    }

    @Override
    public void end() {
      parent.accept(isList ? elements : fields);
    }
  }

  /** Dates, timestamps and decimals occur only in {@code stats_parsed}. */
  private static final class Leaf extends PrimitiveConverter {
    private final PrimitiveType type;

    private final @Nullable LogicalTypeAnnotation annotation;
    private final Consumer<JsonNode> parent;

    Leaf(PrimitiveType type, Consumer<JsonNode> parent) {

      this.type = type;
      this.annotation = type.getLogicalTypeAnnotation();
      this.parent = parent;
    }

    @Override
    public void addBoolean(boolean value) {
      parent.accept(BooleanNode.valueOf(value));
    }

    @Override
    public void addFloat(float value) {
      addDouble(value);
    }

    @Override
    public void addDouble(double value) {
      parent.accept(DoubleNode.valueOf(value));
    }

    @Override
    public void addInt(int value) {
      addLong(value);
    }

    @Override
    public void addLong(long value) {
      if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
        parent.accept(new DecimalNode(BigDecimal.valueOf(value, decimal.getScale())));
      } else if (annotation instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
        parent.accept(TextNode.valueOf(LocalDate.ofEpochDay(value).toString()));
      } else if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
        addInstant(
            switch (timestamp.getUnit()) {
              case MILLIS -> Instant.ofEpochMilli(value);
              case MICROS -> Instant.ofEpochSecond(value / 1_000_000, value % 1_000_000 * 1000);
              case NANOS -> Instant.ofEpochSecond(0, value);
            });
      } else {
        parent.accept(LongNode.valueOf(value));
      }
    }

    @Override
    public void addBinary(Binary value) {
      if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
        parent.accept(
            new DecimalNode(new BigDecimal(new BigInteger(value.getBytes()), decimal.getScale())));
      } else if (type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96) {
        ByteBuffer bytes = value.toByteBuffer().slice().order(ByteOrder.LITTLE_ENDIAN);
        addInstant(
            Instant.ofEpochSecond(
                (bytes.getInt(Long.BYTES) - JULIAN_DAY_OF_1970) * 86_400, bytes.getLong(0)));

      } else {
        parent.accept(TextNode.valueOf(value.toStringUsingUTF8()));
      }
    }

    private void addInstant(Instant instant) {
      parent.accept(TextNode.valueOf(instant.toString()));
    }
  }
}
