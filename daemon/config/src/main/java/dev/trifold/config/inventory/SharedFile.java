package dev.trifold.config.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A versioned JSON file that any number of processes change. Each change is a conditional write
 * onto the content that it was made from, so none is lost, and there is no lock to go stale.
 */
public final class SharedFile<T> {
  private static final int VERSION = 1;
  private static final int MAX_ATTEMPTS = 30;
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Seen<T>(Optional<StoredFile> file, T content) {}

  private final Storage storage;
  private final Location file;
  private final Function<JsonNode, T> parser;
  private final BiConsumer<T, ObjectNode> writer;
  private final Seen<T> absent;
  private volatile Seen<T> seen;

  /** Calls no storage. The content must be immutable, and starts as that of a missing file. */
  public SharedFile(
      Storage storage,
      Location file,
      T empty,
      Function<JsonNode, T> parser,
      BiConsumer<T, ObjectNode> writer) {
    this.storage = storage;
    this.file = file;
    this.parser = parser;
    this.writer = writer;
    this.absent = new Seen<>(Optional.empty(), empty);
    this.seen = absent;
  }

  public Location location() {
    return file;
  }

  /** As it was last read or written. Never waits. */
  public T content() {
    return seen.content();
  }

  /** Takes one call if the file has not changed. */
  public synchronized T refresh() {
    // The tag is taken first, so it is never newer than the content.
    Optional<StoredFile> now = storage.stat(file);
    if (now.isEmpty()) {
      seen = absent;
    } else if (!now.equals(seen.file())) {
      seen = new Seen<>(now, parse(storage.read(file)));
    }
    return content();
  }

  /** The change may be asked for more than once, and counts only once it is stored. */
  public synchronized T update(UnaryOperator<T> change) {
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      T before = refresh();
      T next = change.apply(before);
      if (next.equals(before) || write(next)) {
        return content();
      }
      LockSupport.parkNanos(
          TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextLong(10L * attempt)));
    }
    throw TrifoldException.conflict("Other daemons kept changing " + file.display() + ".");
  }

  private boolean write(T next) {
    ObjectNode json = JSON.createObjectNode().put("version", VERSION);
    writer.accept(next, json);
    byte[] bytes = (json.toPrettyString() + "\n").getBytes(UTF_8);
    boolean won;
    try {
      won =
          seen.file()
              .map(old -> storage.replaceIfUnchanged(old, bytes))
              .orElseGet(() -> storage.createIfAbsent(file, bytes));
    } catch (TrifoldException e) {
      throw e.kind() == TrifoldException.Kind.TRANSIENT
          ? e
          : TrifoldException.failed(
              ErrorCode.REGISTRY_UNWRITABLE,
              e.problem(),
              "Make its folder writable, or restart the daemon with another registry in the config.");
    }
    if (won) {
      seen = new Seen<>(Optional.empty(), next);
    }
    return won;
  }

  private T parse(byte[] bytes) {
    try {
      JsonNode json = JSON.readTree(bytes);
      if (json.required("version").asInt() > VERSION) {
        throw TrifoldException.failed(
            ErrorCode.REGISTRY_TOO_NEW,
            file.display() + " was written by a newer Trifold.",
            "Upgrade Trifold, or point --registry at another file.");
      }
      return parser.apply(json);
    } catch (IOException | IllegalArgumentException | UnsupportedOperationException e) {
      throw new TrifoldException(
          TrifoldException.Kind.FAILED,
          ErrorCode.REGISTRY_DAMAGED,
          file.display() + " is not a registry file.",
          "Restore it, or delete it and register the tables again.",
          e);
    }
  }
}
