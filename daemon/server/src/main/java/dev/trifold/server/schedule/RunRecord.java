package dev.trifold.server.schedule;

import dev.trifold.sync.Copied;
import dev.trifold.sync.SyncResult;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One finished sync of one target.
 *
 * @param version the Delta version that the target held afterwards
 */
public record RunRecord(
    Instant finished,
    String target,
    Trigger trigger,
    SyncResult.Status status,
    OptionalLong version,
    long commits,
    long filesAdded,
    long filesRemoved,
    Copied copied,
    Duration took,
    Optional<ErrorRecord> error,
    Optional<ErrorRecord> catalogError) {}
