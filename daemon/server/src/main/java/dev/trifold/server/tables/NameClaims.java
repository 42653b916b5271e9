package dev.trifold.server.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The name under which each table has been served, kept in a file so that a newcomer cannot take it
 * after a restart either. Without the file, the claims hold for the life of the process.
 */
public final class NameClaims {
  private static final Logger LOG = LoggerFactory.getLogger(NameClaims.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int VERSION = 1;

  private final Location file;
  private final Storage disk = new LocalStorage();
  private final Map<Location, String> claims = new ConcurrentHashMap<>();
  private final Set<Location> unsaved = ConcurrentHashMap.newKeySet();
  private boolean warned;

  /** The file lies beside the registry. */
  public NameClaims(Path registry) {
    this.file = Location.of(registry.resolveSibling("names.json"));
    try {
      claims.putAll(read());
    } catch (TrifoldException e) {
      warn(e);
    }
  }

  /** Each table's {@code namespace.name}. */
  Map<Location, String> all() {
    return Collections.unmodifiableMap(claims);
  }

  void claim(Location table, String name) {
    if (!name.equals(claims.put(table, name))) {
      unsaved.add(table);
    }
  }

  void release(Location table) {
    if (claims.remove(table) != null) {
      unsaved.add(table);
    }
  }

  /** Writes what has changed, if anything. A failure is logged, and the next call tries again. */
  synchronized void save() {
    if (unsaved.isEmpty()) {
      return;
    }
    List<Location> changed = List.copyOf(unsaved);
    changed.forEach(unsaved::remove);
    try {
      // Read again, so that a daemon for other prefixes in the same folder keeps its entries.
      Map<Location, String> stored = read();
      for (Location table : changed) {
        stored.compute(table, (key, old) -> claims.get(key));
      }
      ObjectNode json = JSON.createObjectNode().put("version", VERSION);
      ObjectNode names = json.putObject("names");
      stored.forEach((table, name) -> names.put(table.toString(), name));
      disk.write(file, (json.toPrettyString() + "\n").getBytes(UTF_8));
      warned = false;
    } catch (RuntimeException | OutOfMemoryError e) {
      unsaved.addAll(changed);
      warn(TrifoldException.of(e));
    }
  }

  private Map<Location, String> read() {
    Map<Location, String> stored = new TreeMap<>();
    if (disk.stat(file).isEmpty()) {
      return stored;
    }
    try {
      JsonNode json = JSON.readTree(disk.read(file));
      if (json.required("version").asInt() > VERSION) {
        throw TrifoldException.failed(
            ErrorCode.REGISTRY_TOO_NEW, "It was written by a newer Trifold.", "Upgrade Trifold.");
      }
      for (Map.Entry<String, JsonNode> entry : json.required("names").properties()) {
        stored.put(Location.parse(entry.getKey()), entry.getValue().asText());
      }
      return stored;
    } catch (IOException | IllegalArgumentException e) {
      throw new TrifoldException(
          TrifoldException.Kind.FAILED,
          ErrorCode.REGISTRY_DAMAGED,
          "It is damaged.",
          "Restore or delete it.",
          e);
    }
  }

  private void warn(TrifoldException error) {
    if (!warned) {
      LOG.warn(
          "{} cannot be used, so a name that two tables share may lead to neither after a restart. {}",
          file.display(),
          error.getMessage());
    }
    warned = true;
  }
}
