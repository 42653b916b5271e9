package dev.trifold.spi;

import dev.trifold.model.Position;
import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.Optional;

/**
 * What a target holds.
 *
 * @param location what a reader opens by path, the same for every commit
 * @param metadata what stands for this commit: its metadata file, or else the location
 * @param outdated the commit must be written again as a snapshot, though the source has not moved:
 *     the table was moved, other settings are asked for, or an earlier release wrote it
 * @param moved it is outdated, and leads readers to the files of another location
 * @param withdrawnFor the code of the cause, if readers of the current rows get an error
 * @param historySince the time of the oldest commit that readers can travel to, if the format tells
 *     it
 */
public record TargetCommit(
    Position position,
    Location location,
    Location metadata,
    boolean outdated,
    boolean moved,
    Optional<String> withdrawnFor,
    Optional<Instant> historySince) {
  public TargetCommit(Position position, Location location, Location metadata, boolean outdated) {
    this(position, location, metadata, outdated, false, Optional.empty(), Optional.empty());
  }
}
