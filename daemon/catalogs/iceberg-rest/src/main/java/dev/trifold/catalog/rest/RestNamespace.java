package dev.trifold.catalog.rest;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.catalog.rest.JsonHttp.Reply;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Optional;

/** The calls for the tables of one namespace. */
final class RestNamespace {
  private static final String SEE_LOG = "See the catalog's log.";
  private static final String NEEDS_OVERWRITE =
      "The catalog must be able to read the table's folder, and to register with overwrite, as Polaris can from 1.6 on.";

  private final RestConnection connection;
  private final String namespace;
  private final List<String> levels;

  RestNamespace(RestConnection connection, String namespace) {
    this.connection = connection;
    this.namespace = namespace;
    this.levels = List.of(namespace.split("\\."));
  }

  /**
   * Reads an entry.
   *
   * @param folder the target's, by which an entry that cannot be loaded is known to be ours
   */
  Optional<RestEntry> load(String table, Location folder) {
    String action = "read the " + label(table);
    Reply reply =
        connection.call(action, "GET", pathOf(table) + "?snapshots=refs", Optional.empty());
    if (reply.isOk() && reply.body().has("metadata")) {
      return Optional.of(RestEntry.of(reply.body()));
    }
    Optional<RestEntry> unreadable = RestEntry.namedIn(reply.reason(), folder);
    if (reply.status() == 404 || (reply.status() == 400 && unreadable.isPresent())) {
      return unreadable;
    }
    throw connection.failure(action, reply, SEE_LOG);
  }

  /**
   * Points an entry at a file, and creates the namespace if there is none.
   *
   * @return the catalog's refusal, if it says that the table exists or has just changed
   */
  Optional<TrifoldException> register(String table, Location file, boolean overwrite) {
    String action = "write the " + label(table);
    ObjectNode request =
        JsonNodeFactory.instance
            .objectNode()
            .put("name", table)
            .put("metadata-location", file.toString());
    if (overwrite) {
      request.put("overwrite", true);
    }
    String path = connection.pathOf(levels) + "/register";
    Reply reply = connection.call(action, "POST", path, Optional.of(request));
    if (reply.status() == 404 && !overwrite) {
      createIfMissing(levels);
      reply = connection.call(action, "POST", path, Optional.of(request));
    }
    if (reply.isOk()) {
      return Optional.empty();
    }
    TrifoldException refusal = connection.failure(action, reply, NEEDS_OVERWRITE);
    if (reply.status() != 409) {
      throw refusal;
    }
    return Optional.of(refusal);
  }

  /** Some catalogs delete the files unless they are told not to. */
  void drop(String table) {
    String action = "delete the " + label(table);
    Reply reply =
        connection.call(
            action, "DELETE", pathOf(table) + "?purgeRequested=false", Optional.empty());
    if (!reply.isOk() && reply.status() != 404) {
      throw connection.failure(action, reply, SEE_LOG);
    }
  }

  private void createIfMissing(List<String> path) {
    String action = "create the missing REST catalog namespace " + String.join(".", path);
    if (connection.call(action, "GET", connection.pathOf(path), Optional.empty()).status() != 404) {
      return;
    }
    if (path.size() > 1) {
      createIfMissing(path.subList(0, path.size() - 1));
    }
    ObjectNode request = JsonNodeFactory.instance.objectNode();
    path.forEach(request.putArray("namespace")::add);
    request.putObject("properties");
    Reply reply = connection.call(action, "POST", "namespaces", Optional.of(request));
    if (!reply.isOk() && reply.status() != 409) {
      throw connection.failure(action, reply, "Create it in the catalog.");
    }
  }

  private String pathOf(String table) {
    return connection.pathOf(levels) + "/tables/" + JsonHttp.encoded(table);
  }

  private String label(String table) {
    return "REST catalog table " + namespace + "." + table;
  }
}
