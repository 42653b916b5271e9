package dev.trifold.parquet.footer;

import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;

/**
 * Decodes footers with Parquet's Thrift classes. The files of one write share their schema, column
 * orders and properties, so a list with the same bytes as in the last footer is not decoded again:
 * it is the very same object, which nobody may change. Safe for many threads.
 */
public final class FooterDecoder {
  private static final int MAX_DEPTH = 64;
  private static final byte END_OF_STRUCT = 0;

  /** One of a footer's lists, as it was last seen. */
  private static final class Repeated<T extends TBase<?, ?>> {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Seen<T>(byte[] bytes, List<T> items) {}

    private final Supplier<T> empty;
    private volatile SoftReference<Seen<T>> last = new SoftReference<>(null);

    Repeated(Supplier<T> empty) {
      this.empty = empty;
    }

    List<T> read(TProtocol protocol, ArrayTransport in) throws TException {
      Seen<T> seen = last.get();
      if (seen == null || !in.skipIfNext(seen.bytes())) {
        int start = in.getBufferPosition();
        List<T> items = Collections.unmodifiableList(list(protocol, empty));
        seen = new Seen<>(Arrays.copyOfRange(in.getBuffer(), start, in.getBufferPosition()), items);
        last = new SoftReference<>(seen);
      }
      return seen.items();
    }
  }

  private final Repeated<SchemaElement> schema = new Repeated<>(SchemaElement::new);
  private final Repeated<KeyValue> properties = new Repeated<>(KeyValue::new);
  private final Repeated<ColumnOrder> orders = new Repeated<>(ColumnOrder::new);

  FileMetaData decode(byte[] bytes) throws IOException {
    var in = new ArrayTransport(bytes);
    var protocol = new TCompactProtocol(in, bytes.length, bytes.length);
    var footer = new FileMetaData();
    try {
      protocol.readStructBegin();
      for (TField field = protocol.readFieldBegin();
          field.type != END_OF_STRUCT;
          field = protocol.readFieldBegin()) {
        FileMetaData._Fields known = FileMetaData._Fields.findByThriftId(field.id);
        if (known == null
            || Objects.requireNonNull(FileMetaData.metaDataMap.get(known)).valueMetaData.type
                != field.type) {
          TProtocolUtil.skip(protocol, field.type, MAX_DEPTH);
          continue;
        }
        switch (known) {
          case VERSION -> footer.setVersion(protocol.readI32());
          case SCHEMA -> footer.setSchema(schema.read(protocol, in));
          case NUM_ROWS -> footer.setNum_rows(protocol.readI64());
          case ROW_GROUPS -> footer.setRow_groups(list(protocol, RowGroup::new));
          case KEY_VALUE_METADATA -> footer.setKey_value_metadata(properties.read(protocol, in));
          case CREATED_BY -> footer.setCreated_by(protocol.readString());
          case COLUMN_ORDERS -> footer.setColumn_orders(orders.read(protocol, in));
          default -> TProtocolUtil.skip(protocol, field.type, MAX_DEPTH);
        }
      }
      footer.validate();
      return footer;
    } catch (TException e) {
      throw new IOException("its footer cannot be decoded", e);
    }
  }

  private static <T extends TBase<?, ?>> List<T> list(TProtocol protocol, Supplier<T> empty)
      throws TException {
    int size = protocol.readListBegin().size;
    List<T> items = new ArrayList<>();
    while (items.size() < size) {
      T item = empty.get();
      item.read(protocol);
      items.add(item);
    }
    return items;
  }
}
