package dev.trifold.server.tables;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.config.inventory.SharedFile;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The name under which each table has been served, kept in a file so that no newcomer takes it
 * after a restart, or on another daemon. Without the file, the claims hold for the life of the
 * process.
 */
public final class NameClaims {
  private static final Logger LOG = LoggerFactory.getLogger(NameClaims.class);

  private final SharedFile<Map<Location, String>> file;

  /** Empty for a name that was released. */
  private final Map<Location, Optional<String>> unsaved = new ConcurrentHashMap<>();

  private volatile Map<Location, String> stored = Map.of();
  private boolean warned;

  /** Reads the file, which lies beside the registry. */
  public NameClaims(Storage storage, Location registry) {
    this.file =
        new SharedFile<>(
            storage,
            registry.parent().resolve("names.json"),
            Map.of(),
            NameClaims::parse,
            NameClaims::write);
    this.stored = read();
  }

  /** Each table's {@code namespace.name}. */
  Map<Location, String> all() {
    Map<Location, Optional<String>> changes = Map.copyOf(unsaved);
    return with(stored, changes);
  }

  void claim(Location table, String name) {
    set(table, Optional.of(name));
  }

  void release(Location table) {
    set(table, Optional.empty());
  }

  /**
   * What all daemons have claimed, as far as the file can be read. It counts once it is adopted.
   */
  synchronized Map<Location, String> read() {
    try {
      return file.refresh();
    } catch (TrifoldException e) {
      warn(e);
      return file.content();
    }
  }

  /** Gives the tables whose claims others have changed. */
  Set<Location> adopt(Map<Location, String> read) {
    Map<Location, String> before = all();
    stored = read;
    Map<Location, String> now = all();
    return Stream.concat(before.keySet().stream(), now.keySet().stream())
        .filter(table -> !Objects.equals(before.get(table), now.get(table)))
        .collect(Collectors.toSet());
  }

  /** Writes what has changed, if anything. A failure is logged, and the next call tries again. */
  synchronized void save() {
    if (unsaved.isEmpty()) {
      return;
    }
    try {
      Map<Location, Optional<String>> changes = Map.copyOf(unsaved);
      file.update(names -> with(names, changes));
      stored = with(stored, changes);
      changes.forEach(unsaved::remove);
      warned = false;
    } catch (RuntimeException | OutOfMemoryError e) {
      warn(TrifoldException.of(e));
    }
  }

  private void set(Location table, Optional<String> name) {
    if (unsaved.containsKey(table) || !name.equals(Optional.ofNullable(stored.get(table)))) {
      unsaved.put(table, name);
    }
  }

  private static Map<Location, String> with(
      Map<Location, String> names, Map<Location, Optional<String>> changes) {
    Map<Location, String> next = new HashMap<>(names);
    changes.forEach((table, name) -> next.compute(table, (key, old) -> name.orElse(null)));
    return Collections.unmodifiableMap(next);
  }

  private static Map<Location, String> parse(JsonNode json) {
    return json.required("names").properties().stream()
        .collect(
            Collectors.toUnmodifiableMap(
                entry -> Location.parse(entry.getKey()),
                entry -> entry.getValue().asText(),
                (one, other) -> one));
  }

  private static void write(Map<Location, String> names, ObjectNode json) {
    ObjectNode byTable = json.putObject("names");
    new TreeMap<>(names).forEach((table, name) -> byTable.put(table.toString(), name));
  }

  private void warn(TrifoldException error) {
    if (!warned) {
      LOG.warn(
          "{} cannot be used, so a name that two tables share may lead to neither after a restart. {}",
          file.location().display(),
          error.problem());
    }
    warned = true;
  }
}
