package dev.trifold.delta;

import dev.trifold.delta.log.LogListing;
import dev.trifold.delta.log.VersionChecksum;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import dev.trifold.spi.SyncContext;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Holds the log against its {@code .crc} files, where its writer keeps them. They show at once a
 * commit that is cut at a line end, or that belongs to another table. For one thread.
 */
final class ChecksumAudit {
  private final SyncContext context;
  private final Supplier<LogListing> listing;

  /** The live files after the last commit that was replayed, if a checksum began the count. */
  private Supplier<OptionalLong> liveFiles = OptionalLong::empty;

  /** The versions that their own checksum refutes. */
  private final NavigableMap<Long, TrifoldException> refuted = new TreeMap<>();

  ChecksumAudit(SyncContext context, Supplier<LogListing> listing) {
    this.context = context;
    this.listing = listing;
  }

  /** Starts to count at a version, for the commits after it. */
  void replayFrom(long version) {
    Supplier<Optional<VersionChecksum>> checksum = start(version);
    liveFiles = () -> checksum.get().stream().mapToLong(VersionChecksum::files).findAny();
  }

  /**
   * Makes a commit's changes end in {@code NEEDS_SNAPSHOT} if they do not add up. That proves
   * nothing yet, since a commit may add a live file again, so the snapshot decides.
   *
   * @param netFiles the commit's adds less its removes, once it is read
   */
  Cursor<List<FileChange>> ofCommit(
      Position position, Cursor<List<FileChange>> changes, LongSupplier netFiles) {
    Supplier<Optional<VersionChecksum>> checksum = start(position.version());
    return ending(
        changes,
        batch -> {},
        () -> {
          OptionalLong counted =
              liveFiles.get().stream().map(before -> before + netFiles.getAsLong()).findAny();
          Optional<VersionChecksum> stated = checksum.get();
          OptionalLong after = stated.isPresent() ? OptionalLong.of(stated.get().files()) : counted;
          liveFiles = () -> after;
          if (stated.isPresent()
              && !(stated.get().isOf(position.tableId())
                  && counted.orElse(after.getAsLong()) == after.getAsLong())) {
            throw TrifoldException.needsSnapshot("The commit does not match its checksum.");
          }
        });
  }

  /**
   * Makes a snapshot's files end in {@code LOG_DAMAGED} if its checksum refutes them. With none, it
   * must not rest on a commit that was refuted.
   *
   * @param firstCommit the oldest commit that the snapshot reads
   */
  Cursor<List<FileChange>> ofSnapshot(
      Position position, long firstCommit, Cursor<List<FileChange>> files) {
    long version = position.version();
    Supplier<Optional<VersionChecksum>> checksum = start(version);
    var count = new AtomicLong();
    return ending(
        files,
        batch -> count.addAndGet(batch.size()),
        () -> {
          Optional<VersionChecksum> stated = checksum.get();
          Map.Entry<Long, TrifoldException> earlier = refuted.floorEntry(version);
          if (stated.isEmpty() && earlier != null && earlier.getKey() >= firstCommit) {
            throw earlier.getValue();
          }
          try {
            stated.ifPresent(each -> each.requireAgreement(position.tableId(), count.get()));
          } catch (TrifoldException e) {
            refuted.put(version, e);
            throw e;
          }
          liveFiles = () -> OptionalLong.of(count.get());
        });
  }

  private Supplier<Optional<VersionChecksum>> start(long version) {
    LogListing listed = listing.get();
    return listed.checksumOf(version).isEmpty()
        ? Optional::empty
        : context
            .ioExecutor()
            .start(() -> VersionChecksum.read(context.storage(), listed, version));
  }

  private static Cursor<List<FileChange>> ending(
      Cursor<List<FileChange>> changes, Consumer<List<FileChange>> each, Runnable atEnd) {
    return new Cursor<>() {
      private boolean begun;
      private boolean ended;

      @Override
      public Optional<List<FileChange>> next() {
        Optional<List<FileChange>> batch = changes.next();
        batch.ifPresent(each);
        if (!begun) {
          // Whoever reads a first batch ahead of its turn must not reach the end, whose turn
          // matters.
          begun = true;
          return batch.or(() -> Optional.of(List.of()));
        }
        if (batch.isEmpty() && !ended) {
          ended = true;
          atEnd.run();
        }
        return batch;
      }

      @Override
      public void close() {
        changes.close();
      }
    };
  }
}
