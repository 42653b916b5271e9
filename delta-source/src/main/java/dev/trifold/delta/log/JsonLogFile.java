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
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * A log file with one JSON action on each line. A small one is fetched once; a large one is
 * streamed for its table actions and again for its files, so that memory stays bounded.
 */
public final class JsonLogFile implements ActionFile {

  private static final byte[] ADD = "{\"add\":".getBytes(UTF_8);
  private static final byte[] REMOVE = "{\"remove\":".getBytes(UTF_8);

  private final Storage storage;
  private final int maxLoadedBytes;
  private final StoredFile file;
  private volatile byte @Nullable [] content;
  private @Nullable TableActions tableActions;
  private @Nullable String digest;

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
      byte[] read = storage.read(file.location());
      if (read.length != file.bytes()) {
        throw LogErrors.inLog(file.name() + " changed while it was read");
      }
      return with(read);
    }
    return this;
  }

  /** Like {@link #load}, with content that is at hand. */
  public synchronized JsonLogFile with(byte[] whole) {
    content = whole;
    digest = Bookmark.digestOf(file, whole);
    return this;
  }

  long loadedBytes() {
    return content == null ? 0 : file.bytes();
  }

  void release() {
    content = null;
  }

  public synchronized String digest() {
    if (digest == null) {
      digest = Bookmark.digestOf(file, storage.read(file.location(), 0, Bookmark.DIGESTED_BYTES));
    }
    return digest;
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
    return new JsonActions(
        file,
        loaded != null ? new ByteArrayInputStream(loaded) : storage.open(file.location()),
        detail);
  }

  /** Nearly all of a log is file actions, which this pass skips by their first bytes. */
  private TableActions scanTableActions() {
    var found = new TableActions();
    byte[] loaded = content;
    boolean any = false;
    try (InputStream in =
        loaded != null ? new ByteArrayInputStream(loaded) : storage.open(file.location())) {
      for (var lines = new LineScanner(in, file.bytes()); lines.advance(); ) {
        if (!found.changesRows || !(lines.startsWith(ADD) || lines.startsWith(REMOVE))) {
          JsonNode action = TableActions.readLine(lines.buffer(), lines.start(), lines.length());
          if (!action.isObject() && !action.isMissingNode()) {
            throw new IOException("a line is not a JSON object");
          }
          found.accept(action);
          any |= action.isObject();
        }
      }
    } catch (IOException e) {
      throw LogErrors.inFile(file.location(), e);
    }
    if (!any) {
      throw LogErrors.empty(file.name());
    }
    return found;
  }
}
