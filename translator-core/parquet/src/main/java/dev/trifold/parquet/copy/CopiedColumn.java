package dev.trifold.parquet.copy;

import dev.trifold.parquet.footer.SchemaNode;
import dev.trifold.parquet.page.PlainValues;
import java.util.HexFormat;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Where the values of one of a copy's leaves come from. */
sealed interface CopiedColumn {
  ColumnDescriptor descriptor();

  /** All that decides the column's values, beside the source's footer and the copy's schema. */
  String identity();

  /**
   * A column of the source.
   *
   * @param name the table's, for messages
   */
  record FromSource(String name, SchemaNode leaf, Conversion conversion, LevelChange levels)
      implements CopiedColumn {
    /** Whether a chunk with no deleted row stays bytes. */
    boolean isUnchanged() {
      return conversion.step() == null && levels.isNone();
    }

    @Override
    public ColumnDescriptor descriptor() {
      SchemaNode struct = levels.struct();
      return struct == null
          ? ParquetTypes.describe(
              conversion.leaf(), leaf.repetition(), levels.definition(leaf.definition()))
          : ParquetTypes.describe(
              conversion.leaf(), struct.repetition(), levels.definition(struct.definition()) + 1);
    }

    @Override
    public String identity() {
      return leaf.chunk() + ":" + conversion.name();
    }
  }

  /** One value, or null, in every row. */
  record Repeated(SchemaElement leaf, @Nullable Object value) implements CopiedColumn {
    @Override
    public ColumnDescriptor descriptor() {
      return ParquetTypes.describe(leaf, 0, 1);
    }

    /** The value so many times, or none for null. */
    PlainValues values(int times) {
      var values = new PlainValues(PlainValues.widthOf(descriptor()), times);
      for (int i = 0; value != null && i < times; i++) {
        ParquetTypes.add(value, leaf, values);
      }
      return values;
    }

    @Override
    public String identity() {
      return value == null ? "null" : "=" + HexFormat.of().formatHex(values(1).bytesAt(0));
    }
  }
}
