package dev.trifold.iceberg.commit;

import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * The files of one attempt. They are written side by side, and all awaited before the commit names
 * them.
 */
final class StagedFiles {
  private static final int MAX_BYTES_KEPT = 4 << 20;

  private final IcebergFolder folder;
  private final Deque<Supplier<Boolean>> running = new ArrayDeque<>();
  private final List<Location> files = new ArrayList<>();
  private final Map<Location, byte[]> started = new HashMap<>();
  private long startedBytes;
  private boolean discarded;

  StagedFiles(IcebergFolder folder) {
    this.folder = folder;
  }

  /** Starts a write. For the writing thread only. */
  void start(Location file, byte[] content) {
    if (running.size() >= folder.ioExecutor().width()) {
      awaitOldest();
    }
    running.add(folder.ioExecutor().start(() -> write(file, content)));
    startedBytes += content.length;
    if (startedBytes <= MAX_BYTES_KEPT) {
      started.put(file, content);
    }
  }

  /** The content of the writes that were started, unless it is too much to keep. */
  Optional<Map<Location, byte[]>> startedContent() {
    return startedBytes <= MAX_BYTES_KEPT ? Optional.of(started) : Optional.empty();
  }

  /** Writes on the caller's thread, which may be any. Returns false if the attempt was given up. */
  boolean write(Location file, byte[] content) {
    boolean wanted = register(file);
    if (wanted) {
      folder.storage().write(file, content);
    }
    return wanted;
  }

  /** Like {@link #write}, for content that need not fit in memory. */
  void stream(Location file, Storage.Content content) {
    if (register(file)) {
      folder.storage().stream(file, content);
    }
  }

  private synchronized boolean register(Location file) {
    if (!discarded) {
      files.add(file);
    }
    return !discarded;
  }

  void await() {
    while (!running.isEmpty()) {
      awaitOldest();
    }
  }

  /** A write that failed stays first in line, and fails every later wait too. */
  @SuppressWarnings("ReturnValueIgnored") // Only the write's end, or its error, matters.
  private void awaitOldest() {
    running.element().get();
    running.remove();
  }

  /** Deletes what was written, as far as it can; a later clean-up gets the rest. */
  void discard(boolean emptyFoldersToo) {
    List<Location> written;
    synchronized (this) {
      discarded = true;
      written = List.copyOf(files);
    }
    try {
      await();
      folder.storage().delete(written);
      if (emptyFoldersToo && !written.isEmpty() && folder.root().isLocal()) {
        folder.storage().delete(List.of(folder.metadata(), folder.deletes()));
        folder.storage().delete(List.of(folder.root()));
      }
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(StagedFiles.class)
          .debug("Files of an aborted commit stay in {}", folder.root(), e);
    }
  }
}
