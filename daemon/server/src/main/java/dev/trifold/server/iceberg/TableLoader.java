package dev.trifold.server.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trifold.config.TableSpec;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.SyncKeys;
import dev.trifold.plugins.Format;
import dev.trifold.readers.Finding;
import dev.trifold.readers.Reader;
import dev.trifold.server.http.AuditLog;
import dev.trifold.server.http.HttpError;
import dev.trifold.server.http.Reply;
import dev.trifold.server.http.Request;
import dev.trifold.server.iceberg.CredentialVending.Vended;
import dev.trifold.server.iceberg.MetadataChecks.Checked;
import dev.trifold.server.schedule.DaemonWording;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.spi.Source;
import dev.trifold.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Answers a load with the table's metadata file, passed from the storage to the reader in pieces.
 */
final class TableLoader {
  private static final int MAX_ATTEMPTS = 3;
  private static final Duration WAIT_FOR_A_SYNC = Duration.ofSeconds(10);

  private final MetadataChecks checks = new MetadataChecks();
  private final Map<TableRunner, SharedQuestion<Source.Head>> questions =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final CompressedBodies bodies = new CompressedBodies();
  private final CredentialVending vending;

  TableLoader(CredentialVending vending) {
    this.vending = vending;
  }

  /**
   * For a query that outlasts its credentials, so a table that has gone stale still gets them. A
   * folder that Trifold has not synced gets none: a catalog's entry can name any folder.
   */
  Reply refreshCredentials(IcebergTable table, Request request) {
    if (!getsCredentials(request, table) && vending.isOnFor(table)) {
      throw new HttpError(
          403,
          ErrorCode.CANNOT_VEND,
          "Credentials go only to the main token and to tokens with credentials: true, and only over TLS or loopback.",
          "Use such a token. If a proxy ends TLS, set http.tls_proxy.");
    }
    requireNoAccessPolicy(table);
    if (checks.newest(table, false).isEmpty()) {
      throw notSynced(table);
    }
    ObjectNode json = Reply.object();
    ArrayNode entries = json.putArray("storage-credentials");
    Optional<Vended> vended = vending.vend(table);
    vended.map(Vended::json).ifPresent(entries::add);
    vended.ifPresent(given -> auditCredentials(request, table, given));
    return Reply.json(200, json);
  }

  /** Shows every commit that was made before the request, or says how far behind it is. */
  Reply load(IcebergTable table, Request request) {
    if (request.method().equals("HEAD")) {
      // A stale table still exists, and this reply could not carry the reason.
      if (checks.newest(table, false).isEmpty()) {
        throw notSynced(table);
      }
      return Reply.empty(204);
    }
    requireNoAccessPolicy(table);
    TableRunner runner = table.runner();
    if (!runner.follows()) {
      return serve(table, request, runner.spec().isMaxLagSet(), false);
    }
    Source.Head head;
    try {
      head =
          questions
              .computeIfAbsent(runner, key -> new SharedQuestion<>())
              .ask(() -> headOf(runner));
    } catch (TrifoldException unreadable) {
      if (unreadable.is(ErrorCode.ACCESS_POLICY)) {
        throw new HttpError(403, unreadable);
      }
      return serve(table, request, true, false);
    }
    CompletableFuture<Boolean> reached = runner.reach(Format.ICEBERG.label(), head);
    boolean waits = !reached.isDone();
    return Reply.after(
        reached,
        WAIT_FOR_A_SYNC,
        () -> serve(table, request, reached.isCancelled() || !reached.join(), waits));
  }

  /** Takes one round trip if nothing has changed since the table's last poll. */
  private static Source.Head headOf(TableRunner runner) {
    Source source = runner.job().source();
    return runner
        .head()
        .map(known -> source.pollByName(known, true))
        .orElseGet(() -> source.poll(Optional.empty()));
  }

  private static void requireNoAccessPolicy(IcebergTable table) {
    Optional<ErrorRecord> policy =
        table.runner().view().error().filter(e -> e.is(ErrorCode.ACCESS_POLICY));
    if (policy.isPresent()) {
      throw new HttpError(
          403, ErrorCode.ACCESS_POLICY, policy.get().message(), policy.get().remedy());
    }
  }

  private Reply serve(IcebergTable table, Request request, boolean mayLag, boolean waited) {
    for (int attempt = 1; ; attempt++) {
      try {
        return serveOnce(table, request, mayLag, waited && !mayLag && attempt == 1);
      } catch (TrifoldException e) {
        // Clean-up may delete a version between finding it and opening it.
        if (e.kind() != TrifoldException.Kind.NOT_FOUND || attempt == MAX_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private Reply serveOnce(IcebergTable table, Request request, boolean mayLag, boolean justSynced) {
    Optional<KnownClient> client = KnownClient.of(request);
    Checked newest =
        (justSynced
                ? checks.justSynced(table, client.isPresent())
                : checks.newest(table, mayLag || client.isPresent()))
            .orElseThrow(() -> notSynced(table));
    Optional<LagLimit.Lag> lag =
        mayLag
            ? new LagLimit(table).require(newest.parsed().orElseThrow().held())
            : Optional.empty();
    Reply reply = replyWith(newest, table, request, client);
    return lag.map(
            behind ->
                reply
                    .withHeader("Trifold-Lag-Versions", Long.toString(behind.versions()))
                    .withHeader("Trifold-Lag-Seconds", Long.toString(behind.time().toSeconds())))
        .orElse(reply);
  }

  private Reply replyWith(
      Checked newest, IcebergTable table, Request request, Optional<KnownClient> client) {
    Set<String> hidden =
        client
            .map(known -> misreadHistory(table, known, newest.parsed().orElseThrow()))
            .orElse(Set.of());

    StoredFile file = newest.file();
    Optional<Vended> vended =
        asksForCredentials(request) && getsCredentials(request, table)
            ? vending.vend(table)
            : Optional.empty();
    // The name alone would not do, since a table that was reset uses its file names again. And a
    // client that is told 304 keeps the credentials that it has.
    String identity =
        file.location()
            + "\n"
            + file.tag()
            + (hidden.isEmpty() ? "" : hidden)
            + vended.map(v -> "\n" + v.expires()).orElse("");
    String tag = "\"" + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)) + "\"";
    Reply reply;
    if (request.header("If-None-Match").filter(tag::equals).isPresent()) {
      reply = Reply.empty(304);
    } else {
      reply = bodies.reply(request, tag, file.bytes(), () -> body(table, file, hidden, vended));
      vended.ifPresent(given -> auditCredentials(request, table, given));
    }
    request.audit(
        AuditLog.Event.LOAD,
        "loaded " + table.runner().spec().qualifiedName() + " from " + file.location().display());
    return reply.withHeader("ETag", tag);
  }

  private InputStream body(
      IcebergTable table, StoredFile file, Set<String> hidden, Optional<Vended> vended) {
    var location = new TextNode(file.location().toString());
    List<InputStream> parts =
        List.of(
            text("{\"metadata-location\":" + location + ",\"metadata\":"),
            hidden.isEmpty()
                ? checks.open(table, file)
                : new ByteArrayInputStream(
                    HiddenSnapshots.without(hidden, table.storage().read(file.location()))),
            text(
                vended.map(given -> credentialFields(given, table)).orElse(",\"config\":{}")
                    + "}\n"));
    return new SequenceInputStream(Collections.enumeration(parts));
  }

  private static boolean getsCredentials(Request request, IcebergTable table) {
    return request.rights().readable().include(table.runner().spec().namespace());
  }

  private static void auditCredentials(Request request, IcebergTable table, Vended given) {
    request.audit(
        AuditLog.Event.CREDENTIALS,
        "got credentials for "
            + table.runner().spec().qualifiedName()
            + " until "
            + given.expires());
  }

  /** The earlier snapshots that a client would misread. Throws if it would misread the newest. */
  private static Set<String> misreadHistory(
      IcebergTable table, KnownClient client, MetadataChecks.Parsed parsed) {
    TableSpec spec = table.runner().spec();
    Optional<Finding> misread = client.misreads(parsed.misread());
    if (misread.isPresent()) {
      throw new HttpError(
          400,
          ErrorCode.READER_MISREADS,
          spec.qualifiedName() + " is not served to this reader: " + misread.get().problem(),
          DaemonWording.GENERAL.of(
              misread
                  .get()
                  .remedy(
                      SyncKeys.targetSettings(spec.settings()).readers().orElse(Reader.DEFAULT))));
    }
    Set<String> ids = new TreeSet<>(parsed.misreadBefore().keySet());
    ids.removeIf(
        id -> client.misreads(parsed.misreadBefore().getOrDefault(id, List.of())).isEmpty());
    return ids;
  }

  private static boolean asksForCredentials(Request request) {
    return Stream.of(request.header("X-Iceberg-Access-Delegation").orElse("").split(","))
        .anyMatch(way -> way.strip().equalsIgnoreCase("vended-credentials"));
  }

  /**
   * In both of the spec's places, since older clients know only {@code config}. DuckDB limits a
   * lone entry to the table's location, whatever its prefix, and the data files lie outside that.
   */
  private static String credentialFields(Vended vended, IcebergTable table) {
    ObjectNode ofMetadata =
        vended.json().deepCopy().put("prefix", table.target().place().folder() + "/");
    return ",\"config\":%s,\"storage-credentials\":[%s,%s]"
        .formatted(vended.json().get("config"), vended.json(), ofMetadata);
  }

  private static InputStream text(String json) {
    return new ByteArrayInputStream(json.getBytes(UTF_8));
  }

  private static HttpError notSynced(IcebergTable table) {
    Optional<ErrorRecord> doubt = MetadataChecks.doubtAbout(table);
    return new HttpError(
        404,
        ErrorCode.NO_SUCH_TABLE,
        "Table does not exist: " + table.runner().spec().qualifiedName() + ".",
        doubt
            .map(ErrorRecord::message)
            .orElse("It is not synced to Iceberg; see the status page."));
  }
}
