package dev.trifold.config.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.config.inventory.Registration.Membership;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The registry file. It is replaced atomically, and does not exist until there is an entry. */
public final class Registry {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Location file;
  private final Storage disk = new LocalStorage();
  private volatile Map<Location, Registration> entries;

  public Registry(Path file) {
    this.file = Location.of(file);
    this.entries = read();
  }

  public Location file() {
    return file;
  }

  public Set<Location> tables() {
    return entries.keySet();
  }

  public Registration get(Location table) {
    Registration entry = entries.get(table);
    return entry == null ? Registration.of(Membership.CONFIGURED) : entry;
  }

  /** The entry counts only once it is on disk. */
  public synchronized void put(Location table, Registration entry) {
    if (entry.equals(get(table))) {
      return;
    }
    // Read again, so that a daemon for other prefixes in the same folder keeps its entries.
    Map<Location, Registration> next = new TreeMap<>(read());
    next.put(table, entry);
    next.values().remove(Registration.of(Membership.CONFIGURED));
    ObjectNode json = JSON.createObjectNode().put("version", VERSION);
    ArrayNode tables = json.putArray("tables");
    next.forEach(
        (location, registration) ->
            tables
                .addObject()
                .put("path", location.toString())
                .put("membership", registration.membership().name().toLowerCase(Locale.ROOT))
                .put("paused", registration.paused())
                .set("settings", registration.settings()));
    try {
      disk.write(file, (json.toPrettyString() + "\n").getBytes(UTF_8));
    } catch (TrifoldException e) {
      throw TrifoldException.failed(
          ErrorCode.REGISTRY_UNWRITABLE,
          e.problem(),
          "Make its folder writable, or restart the daemon with another registry in the config.");
    }
    entries = Map.copyOf(next);
  }

  private Map<Location, Registration> read() {
    if (disk.stat(file).isEmpty()) {
      return Map.of();
    }
    try {
      JsonNode json = JSON.readTree(disk.read(file));
      if (json.required("version").asInt() > VERSION) {
        throw TrifoldException.failed(
            ErrorCode.REGISTRY_TOO_NEW,
            file.display() + " was written by a newer Trifold.",
            "Upgrade Trifold, or point --registry at another file.");
      }
      Map<Location, Registration> read = new HashMap<>();
      for (JsonNode entry : json.required("tables")) {
        read.put(
            Location.parse(entry.required("path").asText()),
            new Registration(
                Membership.valueOf(entry.required("membership").asText().toUpperCase(Locale.ROOT)),
                entry.path("paused").asBoolean(),
                entry.withObjectProperty("settings")));
      }
      return Map.copyOf(read);
    } catch (IOException | IllegalArgumentException | UnsupportedOperationException e) {
      throw new TrifoldException(
          TrifoldException.Kind.FAILED,
          ErrorCode.REGISTRY_DAMAGED,
          file.display() + " is not a registry file.",
          "Restore it, or delete it and register the tables again.",
          e);
    }
  }
}
