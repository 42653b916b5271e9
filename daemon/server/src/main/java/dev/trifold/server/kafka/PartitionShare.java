package dev.trifold.server.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.storage.Location;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.utils.Utils;

/**
 * The tables that one daemon of a group polls: those whose location, as a message key, Kafka's own
 * partitioner puts in one of the daemon's partitions.
 *
 * @param partitions how many the topic has; 0 if that is unknown, and then all tables are polled
 */
public record PartitionShare(Set<Integer> owned, int partitions) implements Predicate<Location> {
  static final PartitionShare ALL = new PartitionShare(Set.of(), 0);

  @Override
  public boolean test(Location table) {
    return partitions == 0 || owned.contains(partitionOf(table, partitions));
  }

  static byte[] keyOf(Location table) {
    return table.toString().getBytes(UTF_8);
  }

  static int partitionOf(Location table, int partitions) {
    return Utils.toPositive(Utils.murmur2(keyOf(table))) % partitions;
  }
}
