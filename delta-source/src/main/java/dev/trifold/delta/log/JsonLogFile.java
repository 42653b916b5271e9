package dev.trifold.delta.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.delta.action.FileAction;
import dev.trifold.delta.action.LogErrors;
import dev.trifold.delta.action.TableActions;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.storage.TaggedBytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * A log file with one JSON action on each line. A small one is fetched once; a large one is
 * streamed for its table actions and again for its files, so that memory stays bounded.
 */
public final class JsonLogFile implements ActionFile {

  private static final byte[] ADD = "{\"add\":{".getBytes(UTF_8);
  private static final byte[] REMOVE = "{\"remove\":{".getBytes(UTF_8);

  private final Storage storage;
  private final int maxLoadedBytes;
  private final StoredFile file;
  private volatile byte @Nullable [] content;
  private @Nullable TableActions tableActions;
  private OptionalInt digest = OptionalInt.empty();
  private long adds;

  public JsonLogFile(SyncContext context, StoredFile file) {
    this.storage = context.storage();
    this.maxLoadedBytes = context.thresholds().loadedLogBytes();
    this.file = file;
  }

  public StoredFile file() {
    return file;
  }

  @Override
  public synchronized JsonLogFile load() {
    if (content == null && file.bytes() <= maxLoadedBytes) {
      TaggedBytes read = storage.readTagged(file.location(), (int) file.bytes() + 1);
      if (!read.areAllOf(file)) {
        ListedFiles.requireUnchanged(storage, file);
      }
      if (read.bytes().length != file.bytes()) {
        throw LogErrors.inLog(file.name() + " has another size than was listed");
      }
      return with(read.bytes());
    }
    return this;
  }

  /** Like {@link #load}, with content that is at hand. */
  public synchronized JsonLogFile with(byte[] whole) {
    content = whole;
    var checksum = new CRC32C();
    checksum.update(whole);
    digest = digestOf(checksum);
    return this;
  }

  long loadedBytes() {
    return content == null ? 0 : file.bytes();
  }

  void release() {
    content = null;
  }

  /** Of the whole content, and never zero. */
  public synchronized int digest() {
    if (digest.isEmpty()) {
      try (var in = new CheckedInputStream(storage.open(file.location()), new CRC32C())) {
        in.transferTo(OutputStream.nullOutputStream());
        ListedFiles.requireUnchanged(storage, file);
        digest = digestOf(in.getChecksum());
      } catch (IOException e) {
        throw LogErrors.inFile(file.location(), e);
      }
    }
    return digest.getAsInt();
  }

  @Override
  public OptionalLong addCount() {
    tableActions();
    return OptionalLong.of(adds);
  }

  private static OptionalInt digestOf(Checksum checksum) {
    return OptionalInt.of((int) checksum.getValue() == 0 ? 1 : (int) checksum.getValue());
  }

  @Override
  public TableActions tableActions() {
    if (tableActions == null) {
      tableActions = scanTableActions();
    }
    return tableActions;
  }

  @Override
  public Cursor<FileAction> fileActions(Detail detail) {
    byte[] loaded = content;
    release();
    return loaded != null
        ? new JsonActions(file, new ByteArrayInputStream(loaded), detail)
        : ListedFiles.checked(
            storage, file, new JsonActions(file, storage.open(file.location()), detail));
  }

  /**
   * Nearly all of a log is file actions, which this pass skips by their first bytes. A line holds
   * one action, though a writer may spell out the others as null.
   */
  private synchronized TableActions scanTableActions() {
    var found = new TableActions();
    byte[] loaded = content;
    boolean any = false;
    var checksum = new CRC32C();
    try (InputStream in =
        loaded != null
            ? new ByteArrayInputStream(loaded)
            : new CheckedInputStream(storage.open(file.location()), checksum)) {
      for (var lines = new LineScanner(in, file.bytes()); lines.advance(); ) {
        boolean isAdd = lines.startsWith(ADD);
        if (found.changesRows && (isAdd || lines.startsWith(REMOVE))) {
          adds += isAdd ? 1 : 0;
        } else {
          JsonNode action = TableActions.readLine(lines.buffer(), lines.start(), lines.length());
          if (!action.isObject() && !action.isMissingNode()) {
            throw new IOException("a line is not a JSON object");
          }
          found.accept(action);
          any |= action.isObject();
          adds += action.hasNonNull("add") ? 1 : 0;
        }
      }
    } catch (IOException e) {
      throw LogErrors.inFile(file.location(), e);
    } finally {
      if (loaded == null) {
        ListedFiles.requireUnchanged(storage, file);
      }
    }
    digest = loaded == null ? digestOf(checksum) : digest;
    if (!any) {
      throw LogErrors.empty(file.name());
    }
    return found;
  }
}
