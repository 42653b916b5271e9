package dev.trifold.sync;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;

/**
 * How large a sync may get. Nobody knows a sync's size beforehand, so one that outgrows its limit
 * ends with the code {@code DEFERRED}. Its finished commits and copies stay.
 *
 * @param files the changes that it reads
 * @param copiedFiles the files that go through a target that makes copies
 */
public record SyncLimit(long files, long commits, long copiedFiles, long copiedBytes) {
  public static final SyncLimit NONE =
      new SyncLimit(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);

  void requireFiles(long count) {
    require(count <= files);
  }

  void requireCommits(long count) {
    require(count <= commits);
  }

  void requireCopies(Copied planned) {
    require(planned.files() <= copiedFiles && planned.bytes() <= copiedBytes);
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw TrifoldException.failed(
          ErrorCode.DEFERRED, "The sync waits behind other large ones.", "");
    }
  }
}
