package dev.trifold.delta.log;

import dev.trifold.delta.action.FileAction;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.Optional;

/** Makes sure that a log file which was read is the one that was listed. */
final class ListedFiles {
  private ListedFiles() {}

  /** Call it after the read. A staged commit's name is unique, and stands in for its tag. */
  static void requireUnchanged(Storage storage, StoredFile listed) {
    if (!listed.tag().equals(listed.name())
        && storage
            .stat(listed.location())
            .filter(now -> now.tag().equals(listed.tag()))
            .isEmpty()) {
      throw changed(listed);
    }
  }

  static TrifoldException changed(StoredFile listed) {
    return TrifoldException.conflict(
        "The Delta log changed while it was read: "
            + listed.name()
            + " is not the file that was listed.");
  }

  /**
   * The actions of a file that is streamed. Its change would explain an error, so that is checked
   * too.
   */
  static Cursor<FileAction> checked(
      Storage storage, StoredFile listed, Cursor<FileAction> actions) {
    return new Cursor<>() {
      private boolean ended;

      @Override
      public Optional<FileAction> next() {
        Optional<FileAction> next = Optional.empty();
        try {
          next = actions.next();
          return next;
        } finally {
          if (next.isEmpty() && !ended) {
            ended = true;
            requireUnchanged(storage, listed);
          }
        }
      }

      @Override
      public void close() {
        actions.close();
      }
    };
  }
}
