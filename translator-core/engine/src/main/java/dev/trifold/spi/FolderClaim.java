package dev.trifold.spi;

/**
 * Keeps a folder that the user chose for one table alone. The folder beside a table needs none: its
 * place says whose it is.
 */
public interface FolderClaim {
  /** Throws if the folder is another table's, or holds files that are not ours. Writes nothing. */
  void check();

  /** Makes the folder this table's, or throws. Call it before the first write. */
  void take();

  /** Frees the folder. What others have put there stays. */
  void release();
}
