package dev.trifold.model;

import java.time.Instant;

/**
 * One version of one source table. A target stores all of it, atomically with the rows.
 *
 * @param time the commit time, as the source's own time travel reckons it
 * @param bookmark opaque text from which the source resumes without replaying its log, and by which
 *     it tells that the log is still the one that was read
 * @param footersRead whether the footer of every live file was checked
 * @param leftOut the columns that those footers showed and the schema lacks; see {@link
 *     LeftOutColumns}
 * @param nullPartition whether a file since the last snapshot had a null partition value
 */
public record Position(
    String tableId,
    long version,
    Instant time,
    String bookmark,
    boolean footersRead,
    String leftOut,
    boolean nullPartition) {
  /** As the source gives it, before any footer is read. */
  public Position(String tableId, long version, Instant time, String bookmark) {
    this(tableId, version, time, bookmark, false, "", false);
  }

  public Position checked(boolean everyFooter, String columnsLeftOut, boolean anyNullPartition) {
    return new Position(
        tableId, version, time, bookmark, everyFooter, columnsLeftOut, anyNullPartition);
  }
}
