package dev.trifold.delta.log;

import dev.trifold.delta.action.FileAction;
import dev.trifold.delta.action.LogErrors;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.storage.Location;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One commit's actions, with no path both added and removed: the adds as they come, and then the
 * removes of paths that were not added. So a changed deletion vector, which is a remove and an add
 * of one path, becomes the add alone.
 */
public final class NetChanges implements Cursor<FileAction> {
  /** About what a remove takes of the heap, besides its path. */
  private static final int REMOVE_BYTES = 256;

  private final Location table;
  private final Function<Detail, Cursor<FileAction>> open;
  private final Detail detail;

  /** The added paths, by whether they have a vector, and the logical files of those that do. */
  private final FingerprintSet plainPaths = new FingerprintSet();

  private final FingerprintSet vectorPaths = new FingerprintSet();
  private final FingerprintSet vectorFiles = new FingerprintSet();

  private final FingerprintSet removedFiles = new FingerprintSet();
  private final Deque<FileAction> removes = new ArrayDeque<>();
  private long roomForRemoves;
  private @Nullable Cursor<FileAction> actions;
  private boolean addsAreRead;
  private long netFiles;

  /**
   * Reads nothing yet.
   *
   * @param roomForRemoves in bytes. If the removes need more, the commit is read again for them.
   */
  public NetChanges(
      Location table,
      Function<Detail, Cursor<FileAction>> open,
      Detail detail,
      long roomForRemoves) {
    this.table = table;
    this.open = open;
    this.detail = detail;
    this.roomForRemoves = roomForRemoves;
  }

  @Override
  public Optional<FileAction> next() {
    if (actions == null) {
      actions = open.apply(detail);
    }
    while (true) {
      Optional<FileAction> next = actions.next();
      if (next.isPresent()) {
        if (addsAreRead ? isNetRemove(next.get()) : isNewAdd(next.get())) {
          return next;
        }
      } else if (addsAreRead) {
        return next;
      } else {
        addsAreRead = true;
        actions.close();
        actions =
            roomForRemoves < 0
                ? open.apply(Detail.FILES)
                : () -> Optional.ofNullable(removes.poll());
      }
    }
  }

  @Override
  public void close() {
    if (actions != null) {
      actions.close();
    }
  }

  /** The logical files that the commit adds, less those that it removes. Complete at the end. */
  public long netFiles() {
    return netFiles;
  }

  private boolean isNewAdd(FileAction action) {
    FingerprintSet files = action.vector == null ? plainPaths : vectorFiles;
    if (!action.isAdd) {
      if (files.size() > 0 && files.contains(action.logicalFile(table))) {
        throw LiveFiles.addedThenRemoved(action);
      }
      hold(action);
      netFiles--;
      return false;
    }
    Fingerprint file = action.logicalFile(table);
    if (!files.add(file)) {
      return false;
    }
    Fingerprint path = pathOf(action, file);
    if (action.vector == null
        ? vectorPaths.contains(path)
        : plainPaths.contains(path) || !vectorPaths.add(path)) {
      throw LogErrors.inLog("one commit adds " + action.path + " with two deletion vectors");
    }
    netFiles++;
    return true;
  }

  private void hold(FileAction remove) {
    roomForRemoves -= REMOVE_BYTES + 2L * remove.path.length();
    if (roomForRemoves < 0) {
      removes.clear();
    } else {
      removes.add(remove);
    }
  }

  private boolean isNetRemove(FileAction action) {
    if (action.isAdd) {
      return false;
    }
    Fingerprint file = action.logicalFile(table);
    Fingerprint path = pathOf(action, file);
    return !plainPaths.contains(path) && !vectorPaths.contains(path) && removedFiles.add(file);
  }

  private Fingerprint pathOf(FileAction action, Fingerprint logicalFile) {
    return action.vector == null ? logicalFile : Fingerprint.of(action.locate(table));
  }
}
