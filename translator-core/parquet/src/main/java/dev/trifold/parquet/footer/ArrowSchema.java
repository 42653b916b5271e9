package dev.trifold.parquet.footer;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;

/**
 * The Arrow schema that Arrow's writers embed in a footer, and by which PyArrow types the columns.
 */
final class ArrowSchema {

  private ArrowSchema() {}

  /** False for one that cannot be decoded, since only readers that know Arrow look at it. */
  static boolean hasViews(String encoded) {
    try {
      ByteBuffer message =
          ByteBuffer.wrap(Base64.getMimeDecoder().decode(encoded)).order(ByteOrder.LITTLE_ENDIAN);
      // The message's length comes first, and since Arrow 0.15 a marker before that.
      message.position(message.getInt(0) == -1 ? 2 * Integer.BYTES : Integer.BYTES);
      var schema = (Schema) Message.getRootAsMessage(message.slice()).header(new Schema());
      return schema != null
          && IntStream.range(0, schema.fieldsLength()).anyMatch(i -> hasViews(schema.fields(i)));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return false;
    }
  }

  private static boolean hasViews(Field field) {
    return field.typeType() == Type.Utf8View
        || field.typeType() == Type.BinaryView
        || IntStream.range(0, field.childrenLength()).anyMatch(i -> hasViews(field.children(i)));
  }
}
