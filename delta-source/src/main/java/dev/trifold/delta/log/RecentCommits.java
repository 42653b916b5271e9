package dev.trifold.delta.log;

import dev.trifold.model.Fingerprint;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.StoredFile;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;

/**
 * The commits that lead up to a position, as they were when it was taken. Each has a stamp of what
 * a listing shows, which a copy of the table changes, and a digest of its content if it was read.
 */
public final class RecentCommits {
  public static final RecentCommits NONE = new RecentCommits(new long[0]);

  private static final int UNKNOWN = 0;

  /**
   * How a log compares.
   *
   * @param restamped the same commits, with the stamps that they have now
   */
  public record Comparison(SourceLog.Match match, RecentCommits restamped) {}

  /** Oldest first, with the stamp in the high half. The last is the position's own version. */
  private final long[] entries;

  private RecentCommits(long[] entries) {
    this.entries = entries;
  }

  /**
   * The commits that a snapshot rests on: those since the checkpoint before it. That does not
   * depend on how far back the listing goes, so every process gets the same.
   *
   * @param ownDigest of the version's commit, if it has one
   */
  public static RecentCommits upTo(
      long version, OptionalInt ownDigest, LogListing listing, int limit) {
    long first = Math.max(0, version - limit + 1);
    for (LogListing.Checkpoint checkpoint : listing.checkpoints()) {
      first = checkpoint.version() < version ? Math.max(first, checkpoint.version()) : first;
    }
    long[] entries = new long[(int) (version - first + 1)];
    for (var commit : listing.commits().subMap(first, version).entrySet()) {
      // The catalog vouches for a staged commit, whose stamp changes when it is published.
      if (!commit.getValue().location().parent().name().equals(RatifiedLogFiles.STAGED)) {
        entries[(int) (commit.getKey() - first)] = entryOf(commit.getValue(), UNKNOWN);
      }
    }
    entries[entries.length - 1] = entryOf(listing.fileOf(version), ownDigest.orElse(UNKNOWN));
    return new RecentCommits(entries);
  }

  static RecentCommits parse(String text) {
    try {
      LongBuffer stored = ByteBuffer.wrap(Base64.getDecoder().decode(text)).asLongBuffer();
      long[] entries = new long[stored.remaining()];
      stored.get(entries);
      return new RecentCommits(entries);
    } catch (IllegalArgumentException e) {
      return NONE;
    }
  }

  /** These and the next version's commit, at most so many. */
  public RecentCommits then(JsonLogFile commit, int limit) {
    long[] next =
        Arrays.copyOfRange(entries, Math.max(0, entries.length + 1 - limit), entries.length + 1);
    next[next.length - 1] = entryOf(commit.file(), commit.digest());
    return new RecentCommits(next);
  }

  /**
   * Holds a listing against these commits, which end at a version. Only commits with another stamp
   * are read. One that is gone proves nothing, since logs are cleaned, but the version's own must
   * be there.
   */
  public Comparison compare(long version, LogListing listing, SyncContext context) {
    long first = version - entries.length + 1;
    List<Integer> restamped = new ArrayList<>();
    boolean unsure = entries.length == 0;
    for (int i = 0; i < entries.length; i++) {
      boolean own = i == entries.length - 1;
      StoredFile commit = listing.commits().get(first + i);
      if (commit == null) {
        unsure |= own && listing.checkpointsAt(version).noneMatch(this::isLastStamp);
      } else if (stampOf(entries[i]) != UNKNOWN && stampOf(entries[i]) != stampOf(commit)) {
        unsure |= (int) entries[i] == UNKNOWN;
        if ((int) entries[i] != UNKNOWN) {
          restamped.add(i);
        }
      }
    }
    long[] now = entries.clone();
    Iterator<JsonLogFile> files =
        context
            .ioExecutor()
            .ahead(restamped, i -> new JsonLogFile(context, listing.fileOf(first + i)).load());
    for (int i : restamped) {
      JsonLogFile commit = files.next();
      if (commit.digest() != (int) entries[i]) {
        return new Comparison(SourceLog.Match.REWRITTEN, NONE);
      }
      now[i] = entryOf(commit.file(), commit.digest());
    }
    return new Comparison(
        unsure ? SourceLog.Match.UNSURE : SourceLog.Match.SAME, new RecentCommits(now));
  }

  /** Differs if a listing shows any of so many commits up to its head otherwise. */
  public static long sumOfStamps(LogListing listing, int limit) {
    long sum = 0;
    for (StoredFile commit : listing.commits().tailMap(listing.head() - limit, false).values()) {
      sum = Fingerprint.mix(sum + stampOf(commit));
    }
    return sum;
  }

  String text() {
    ByteBuffer bytes = ByteBuffer.allocate(entries.length * Long.BYTES);
    bytes.asLongBuffer().put(entries);
    return Base64.getEncoder().encodeToString(bytes.array());
  }

  private boolean isLastStamp(LogListing.Checkpoint checkpoint) {
    return stampOf(checkpoint.parts().get(0)) == stampOf(entries[entries.length - 1]);
  }

  private static long entryOf(StoredFile commit, int digest) {
    return (long) stampOf(commit) << Integer.SIZE | Integer.toUnsignedLong(digest);
  }

  private static int stampOf(long entry) {
    return (int) (entry >>> Integer.SIZE);
  }

  private static int stampOf(StoredFile commit) {
    return (int) Fingerprint.of(commit.tag() + "/" + commit.bytes()).low() | 1;
  }
}
