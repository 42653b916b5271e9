package dev.trifold.delta.log;

import dev.trifold.delta.action.FileAction;
import dev.trifold.delta.action.TableActions;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import java.util.OptionalLong;

/** A commit, or a file of a checkpoint. */
interface ActionFile {
  /** Fetches a small file ahead of its use. Returns this. */
  ActionFile load();

  TableActions tableActions();

  /** How many adds it has. Empty if only reading them all would tell. */
  OptionalLong addCount();

  /** The adds and removes, in order. A checkpoint may leave out its removes. */
  Cursor<FileAction> fileActions(Detail detail);
}
