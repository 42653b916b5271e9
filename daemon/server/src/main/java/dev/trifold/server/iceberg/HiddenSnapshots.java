package dev.trifold.server.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Takes snapshots out of Iceberg's metadata, as expiry would, so that travel to them fails. */
final class HiddenSnapshots {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private HiddenSnapshots() {}

  /**
   * Their entries stay in the snapshot log, or a time among them would lead to an earlier snapshot.
   */
  static byte[] without(Set<String> ids, byte[] metadata) {
    try {
      JsonNode root = MAPPER.readTree(metadata);
      for (String field : List.of("snapshots", "refs", "statistics", "partition-statistics")) {
        for (Iterator<JsonNode> items = root.path(field).elements(); items.hasNext(); ) {
          if (ids.contains(items.next().path("snapshot-id").asText())) {
            items.remove();
          }
        }
      }
      return MAPPER.writeValueAsBytes(root);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
