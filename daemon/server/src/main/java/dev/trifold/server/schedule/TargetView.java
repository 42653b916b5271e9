package dev.trifold.server.schedule;

import dev.trifold.job.CopyProgress;
import dev.trifold.readers.Reader;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A target at one moment, as far as the daemon knows without a storage call.
 *
 * @param metadata what stands for the commit that the last sync or look found
 * @param lag the age of the oldest commit that the target lacks
 * @param filesSoFar present while a sync runs
 * @param copying present while it is at a commit that makes copies
 * @param refusedVersion the head at which it was refused, unless it only waits for a file
 * @param checked false until the daemon has first read the target, so that nothing is known of it
 * @param dropped it exists, though the table's settings no longer name it
 * @param troubledReaders those that get wrong rows from it, or throw
 */
public record TargetView(
    String target,
    SyncState state,
    OptionalLong version,
    Optional<Location> metadata,
    OptionalLong sourceVersion,
    long lagVersions,
    Duration lag,
    OptionalLong filesSoFar,
    Optional<CopyProgress> copying,
    Optional<Instant> lastRun,
    Optional<Instant> nextRetry,
    Optional<ErrorRecord> error,
    Optional<ErrorRecord> catalogError,
    List<String> warnings,
    OptionalLong refusedVersion,
    boolean checked,
    boolean withdrawn,
    boolean dropped,
    List<Reader> troubledReaders,
    long bytesOfCopies,
    Optional<Instant> historySince) {}
