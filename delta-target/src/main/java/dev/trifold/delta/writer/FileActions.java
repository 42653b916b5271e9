package dev.trifold.delta.writer;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.trifold.delta.action.VectorDescriptor;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.SpillFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The adds and removes of one commit, as lines of JSON. Those that do not fit the heap wait in a
 * temporary file.
 */
final class FileActions implements AutoCloseable {
  private static final int CHUNK_BYTES = 1 << 20;

  private final List<Supplier<byte[]>> chunks = new ArrayList<>();
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private final SpillFile spill = new SpillFile();
  private final JsonGenerator json;
  private final int maxHeapBytes;
  private final long now;
  private final boolean changesData;
  private long bytes;

  FileActions(SyncContext context, boolean changesData) {
    this.maxHeapBytes = context.thresholds().sortRunBytes();
    this.now = context.clock().millis();
    this.changesData = changesData;
    try {
      this.json =
          CommitHeader.JSON.getFactory().createGenerator(pending).setRootValueSeparator(null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void add(String path, HeldFile file, Map<String, @Nullable String> partition, String stats)
      throws IOException {
    begin("add", path, file);
    json.writeObjectFieldStart("partitionValues");
    for (Map.Entry<String, @Nullable String> value : partition.entrySet()) {
      json.writeStringField(value.getKey(), value.getValue());
    }
    json.writeEndObject();
    json.writeNumberField("modificationTime", now);
    json.writeStringField("stats", stats);
    json.writeObjectFieldStart("tags");
    json.writeStringField(HeldFile.TAG, file.tag());
    json.writeEndObject();
    end();
  }

  void remove(String path, HeldFile file) throws IOException {
    begin("remove", path, file);
    json.writeNumberField("deletionTimestamp", now);
    end();
  }

  void writeTo(OutputStream out) throws IOException {
    for (Supplier<byte[]> chunk : chunks) {
      out.write(chunk.get());
    }
    pending.writeTo(out);
  }

  @Override
  public void close() {
    spill.close();
  }

  private void begin(String action, String path, HeldFile file) throws IOException {
    json.writeStartObject();
    json.writeObjectFieldStart(action);
    json.writeStringField("path", path);
    json.writeNumberField("size", file.bytes());
    json.writeBooleanField("dataChange", changesData);
    if (file.vector().isPresent()) {
      VectorDescriptor vector = file.vector().get();
      json.writeObjectFieldStart("deletionVector");
      json.writeStringField("storageType", vector.storageType());
      json.writeStringField("pathOrInlineDv", vector.pathOrInline());
      json.writeNumberField("offset", vector.offset());
      json.writeNumberField("sizeInBytes", vector.bytes());
      json.writeNumberField("cardinality", vector.cardinality());
      json.writeEndObject();
    }
  }

  private void end() throws IOException {
    json.writeEndObject();
    json.writeEndObject();
    json.writeRaw('\n');
    json.flush();
    if (pending.size() >= Math.min(CHUNK_BYTES, maxHeapBytes)) {
      byte[] chunk = pending.toByteArray();
      pending.reset();
      bytes += chunk.length;
      chunks.add(bytes > maxHeapBytes ? spill.append(chunk) : () -> chunk);
    }
  }
}
