package dev.trifold.hudi.inplace;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.trifold.hudi.format.CountedLog;
import dev.trifold.hudi.format.FileChecksum;
import java.util.ArrayList;
import java.util.List;

/**
 * The file slice of the metadata table that lists the data files.
 *
 * @param former the slice before it, which stays for readers in flight; or empty
 * @param openedAt the number of the step that moved readers to it
 * @param cutoff its entries depend on no commit before this instant
 * @param appends how many versions it took since it was opened, skipped ones included
 * @param recent logs in an order in which a data file's newer entry comes before its older one
 * @param entries how many the recent logs hold; {@link #UNCOUNTED} in format 1
 * @param archived logs of entries that depend on no commit, the fullest first. They list no data
 *     file twice, so each can be carried over by itself.
 */
public record Slice(
    String id,
    String former,
    long openedAt,
    long baseBytes,
    String cutoff,
    long appends,
    List<FileChecksum> recent,
    long entries,
    List<CountedLog> archived) {
  static final long UNCOUNTED = -1;

  /**
   * The next slice, as far as it is written. Readers ignore it.
   *
   * @param done how many of the current slice's archived logs were carried over into these
   */
  record Draft(
      @JsonProperty("slice") String id,
      long baseBytes,
      String cutoff,
      int done,
      List<CountedLog> archived) {}

  public List<FileChecksum> logs() {
    List<FileChecksum> all = new ArrayList<>(recent);
    all.addAll(CountedLog.filesOf(archived));
    return all;
  }

  /** Readers miss some entries of format 1's large logs, and its compactions dropped them. */
  public boolean needsMigration() {
    return entries == UNCOUNTED;
  }

  Slice after(int versions, List<CountedLog> newer) {
    List<FileChecksum> all = new ArrayList<>(CountedLog.filesOf(newer));
    all.addAll(recent);
    return holding(appends + versions, all, CountedLog.entriesIn(newer));
  }

  Slice without(CountedLog log) {
    List<FileChecksum> rest = new ArrayList<>(recent);
    rest.remove(log.file());
    return holding(appends, rest, -log.entries());
  }

  private Slice holding(long versions, List<FileChecksum> logs, long moreEntries) {
    long all = needsMigration() ? UNCOUNTED : entries + moreEntries;
    return new Slice(id, former, openedAt, baseBytes, cutoff, versions, logs, all, archived);
  }
}
