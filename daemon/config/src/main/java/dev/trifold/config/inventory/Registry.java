package dev.trifold.config.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.config.inventory.Registration.Membership;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** What the API was told of tables. Its file does not exist until there is an entry. */
public final class Registry {
  private static final Registration UNCHANGED = Registration.of(Membership.CONFIGURED);

  private final SharedFile<Map<Location, Registration>> file;

  /** Reads the file. */
  public Registry(Storage storage, Location location) {
    this.file = new SharedFile<>(storage, location, Map.of(), Registry::parse, Registry::write);
    file.refresh();
  }

  public Location file() {
    return file.location();
  }

  public Set<Location> tables() {
    return entries().keySet();
  }

  public Map<Location, Registration> entries() {
    return file.content();
  }

  public Registration get(Location table) {
    return entries().getOrDefault(table, UNCHANGED);
  }

  /** Takes in what other daemons have changed. */
  public void refresh() {
    file.refresh();
  }

  /** The change gets the newest entry, perhaps more than once. */
  public void update(Location table, UnaryOperator<Registration> change) {
    file.update(
        entries -> {
          Map<Location, Registration> next = new HashMap<>(entries);
          next.put(table, change.apply(entries.getOrDefault(table, UNCHANGED)));
          next.remove(table, UNCHANGED);
          return Map.copyOf(next);
        });
  }

  private static void write(Map<Location, Registration> entries, ObjectNode json) {
    ArrayNode tables = json.putArray("tables");
    new TreeMap<>(entries)
        .forEach(
            (location, registration) ->
                tables
                    .addObject()
                    .put("path", location.toString())
                    .put("membership", registration.membership().name().toLowerCase(Locale.ROOT))
                    .put("paused", registration.paused())
                    .set("settings", registration.settings()));
  }

  private static Map<Location, Registration> parse(JsonNode json) {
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
  }
}
