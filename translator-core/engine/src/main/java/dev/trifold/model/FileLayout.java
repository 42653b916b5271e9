package dev.trifold.model;

/**
 * Where a data file's bytes lie, by which engines plan splits and estimate a scan.
 *
 * @param rowGroupOffsets ascending; empty if unknown
 * @param columnBytes the stored size of each of {@link Column#leavesOf}, or -1; may end early
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record FileLayout(long[] rowGroupOffsets, long[] columnBytes) {
  public static final FileLayout UNKNOWN = new FileLayout(new long[0], new long[0]);
}
