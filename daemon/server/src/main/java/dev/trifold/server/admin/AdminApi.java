package dev.trifold.server.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.TrifoldException;
import dev.trifold.server.events.Inbox;
import dev.trifold.server.http.AuditLog;
import dev.trifold.server.http.Endpoint;
import dev.trifold.server.http.HttpError;
import dev.trifold.server.http.Reply;
import dev.trifold.server.http.Request;
import dev.trifold.server.kafka.PartitionShare;
import dev.trifold.server.kafka.Subscriber;
import dev.trifold.server.metrics.RequestRates;
import dev.trifold.server.schedule.SchedulerContext;
import dev.trifold.server.schedule.StoreWatch;
import dev.trifold.server.schedule.SyncState;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.server.sqs.QueueReader;
import dev.trifold.server.tables.Discovery;
import dev.trifold.server.tables.Registrar;
import dev.trifold.server.tables.RegistryWatch;
import dev.trifold.server.tables.Reloader;
import dev.trifold.server.tables.RunningTables;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code /api/v1}: the daemon's own status, and the tables. */
public final class AdminApi implements Endpoint {
  private final TablesApi tables;
  private final RunningTables lake;
  private final Discovery discovery;
  private final Optional<Subscriber> kafka;
  private final Optional<QueueReader> sqs;
  private final RequestRates rates;
  private final Predicate<TableRunner> vends;
  private final RegistryWatch registryWatch;
  private final Reloader reloader;
  private final StoreWatch stores;
  private final Clock clock;
  private final Instant started;

  public AdminApi(
      RunningTables lake,
      Discovery discovery,
      Registrar registrar,
      RegistryWatch registryWatch,
      Reloader reloader,
      Optional<Subscriber> kafka,
      Optional<QueueReader> sqs,
      RequestRates rates,
      Predicate<TableRunner> vends,
      SchedulerContext scheduling) {
    this.clock = scheduling.clock();
    this.stores = scheduling.stores();
    this.registryWatch = registryWatch;
    this.reloader = reloader;
    this.tables = new TablesApi(lake, registrar, vends, scheduling);
    this.vends = vends;
    this.lake = lake;
    this.discovery = discovery;
    this.kafka = kafka;
    this.sqs = sqs;
    this.rates = rates;
    this.started = clock.instant();
  }

  @Override
  public Reply answer(Request request) {
    return tables.answer(request).orElseGet(() -> aboutTheDaemon(request));
  }

  private Reply aboutTheDaemon(Request request) {
    if (request.path().equals(List.of("api", "v1", "reload"))) {
      request.allow("POST");
      ObjectNode done = reload();
      request.audit(AuditLog.Event.CHANGE, "reloaded the config");
      return Reply.json(200, done);
    }
    if (!request.path().equals(List.of("api", "v1", "status"))) {
      throw HttpError.noSuchPath();
    }
    request.allow("GET");
    return Reply.json(200, status().put("may_change", request.rights().mayChange()));
  }

  private ObjectNode reload() {
    Reloader.Reloaded done;
    try {
      done = reloader.reload();
    } catch (TrifoldException e) {
      throw new HttpError(422, e);
    }
    ObjectNode json =
        Reply.object()
            .put("added", done.tables().added())
            .put("changed", done.tables().changed())
            .put("removed", done.tables().removed());
    done.restartKeys().forEach(json.putArray("restart_needed")::add);
    return json;
  }

  private ObjectNode status() {
    ObjectNode json =
        Reply.object()
            .put("started", AdminJson.time(Optional.of(started)))
            .put("now", AdminJson.time(Optional.of(clock.instant())))
            .put("reloaded", AdminJson.time(reloader.reloadedAt()))
            .put("ready", discovery.hasSearched())
            .put("vends_credentials", lake.tables().stream().anyMatch(vends));
    Map<SyncState, Long> counts =
        lake.tables().stream()
            .collect(Collectors.groupingBy(table -> table.view().state(), Collectors.counting()));
    ObjectNode states = json.putObject("tables");
    for (SyncState state : SyncState.values()) {
      states.put(state.label(), counts.getOrDefault(state, 0L));
    }
    ArrayNode problems = json.putArray("problems");
    Stream.of(
            reloader.problem().stream(),
            registryWatch.problem().stream(),
            kafka.flatMap(Subscriber::problem).stream(),
            sqs.flatMap(QueueReader::problem).stream(),
            stores.problems().stream(),
            discovery.problems().stream(),
            discovery.vanishedTables().stream())
        .flatMap(Function.identity())
        .forEach(problem -> problems.add(AdminJson.problem(Optional.of(problem))));
    ObjectNode requests = json.putObject("requests_per_hour");
    for (RequestRates.Kind kind : RequestRates.Kind.values()) {
      requests.put(kind.label(), rates.perHour(kind));
    }
    json.set("kafka", kafka.map(AdminApi::kafka).orElse(null));
    return json.set("sqs", sqs.map(AdminApi::sqs).orElse(null));
  }

  private static ObjectNode kafka(Subscriber subscriber) {
    PartitionShare share = subscriber.share();
    ObjectNode json =
        Reply.object()
            .put("connected", share.partitions() > 0)
            .put("group", subscriber.settings().group())
            .put("partitions", share.partitions())
            .put("partitions_owned", share.owned().size());
    subscriber.settings().topics().forEach(json.putArray("topics")::add);
    return json.set("messages", messages(subscriber.inbox()));
  }

  private static ObjectNode sqs(QueueReader reader) {
    return Reply.object()
        .put("connected", reader.isConnected())
        .put("queue", reader.settings().queueUrl())
        .set("messages", messages(reader.inbox()));
  }

  private static ObjectNode messages(Inbox inbox) {
    ObjectNode json = Reply.object();
    for (Inbox.Outcome outcome : Inbox.Outcome.values()) {
      json.put(outcome.label(), inbox.count(outcome));
    }
    return json;
  }
}
