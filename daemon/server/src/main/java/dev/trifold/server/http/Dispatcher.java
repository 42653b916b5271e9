package dev.trifold.server.http;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Durations;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Promise;
import org.eclipse.jetty.util.thread.Scheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a request from Jetty, past the guard, to its endpoint, and turns errors into replies.
 * Jetty's own threads answer only the probes, and never wait for a store or a client.
 */
final class Dispatcher extends Handler.Abstract {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  private static final Set<List<String>> PROBES = Set.of(List.of("health"), List.of("ready"));

  private static final int MAX_BODY_BYTES = 64 << 10;
  private static final int MAX_WAITING = 10_000;

  private interface Step {
    void run() throws IOException;
  }

  private final Supplier<AccessGuard> guard;
  private final Map<String, Endpoint> endpoints;
  private final AuditLog audit;
  private final Lanes lanes;
  private final HttpLimits limits;
  private final UnsentReplies unsent;
  private final Semaphore roomToWait = new Semaphore(MAX_WAITING);

  Dispatcher(
      Supplier<AccessGuard> guard,
      Map<String, Endpoint> endpoints,
      Lanes lanes,
      HttpLimits limits,
      AuditLog audit) {
    this.audit = audit;
    this.guard = guard;
    this.endpoints = Map.copyOf(endpoints);
    this.lanes = lanes;
    this.limits = limits;
    this.unsent = new UnsentReplies(limits.unsentBytes());
  }

  @Override
  public boolean handle(
      org.eclipse.jetty.server.Request incoming, Response response, Callback callback) {
    List<String> path =
        Stream.of(incoming.getHttpURI().getPath().split("/")).filter(s -> !s.isEmpty()).toList();
    // A copy, since Jetty takes its own back once a late request has been answered.
    HttpFields headers = HttpFields.build(incoming.getHeaders()).asImmutable();
    var head =
        new Request(
            incoming.getMethod(),
            path,
            Map.of(),
            name -> Optional.ofNullable(headers.get(name)),
            Caller.STRANGER,
            new byte[0],
            new Request.Origin(
                org.eclipse.jetty.server.Request.getRemoteAddr(incoming),
                isPrivate(incoming),
                audit));
    Endpoint endpoint =
        path.equals(TokenEndpoint.PATH)
            ? request -> guard.get().signIn(request)
            : endpoints.getOrDefault(
                path.isEmpty() ? "" : path.get(0),
                request -> {
                  throw HttpError.noSuchPath();
                });
    var exchange =
        new Exchange(
            head, endpoint, new Responder(response, callback, unsent, limits.clientPatience()));
    // The client is silent because it waits for us.
    incoming.addIdleTimeoutListener(timeout -> !exchange.waits);
    exchange.attempt(() -> exchange.admit(head, incoming));
    return true;
  }

  /** One request's way from thread to thread. */
  private final class Exchange {
    private final Endpoint endpoint;
    private final Responder responder;
    private volatile boolean waits;

    /** With its caller, once that is known. */
    private volatile Request known;

    Exchange(Request head, Endpoint endpoint, Responder responder) {
      this.known = head;
      this.endpoint = endpoint;
      this.responder = responder;
    }

    void attempt(Step step) {
      try {
        step.run();
      } catch (HttpError e) {
        refuse(e);
      } catch (RejectedExecutionException e) {
        refuse(
            new HttpError(
                503,
                ErrorCode.STORE_UNRESPONSIVE,
                "Too many requests like this one wait.",
                "Try again."));
      } catch (IOException | RuntimeException | Error e) {
        refuse(refusal(TrifoldException.of(e)));
      }
    }

    void admit(Request head, org.eclipse.jetty.server.Request incoming) throws IOException {
      if (PROBES.contains(head.path())) {
        answer(head, () -> endpoint.answer(head), () -> false);
        return;
      }
      AccessGuard current = guard.get();
      if (head.path().equals(TokenEndpoint.PATH)) {
        readBody(head, incoming);
      } else if (current.needsProvider(head)) {
        lanes
            .ofProvider()
            .execute(() -> attempt(() -> proceed(head.by(current.identify(head)), incoming)));
      } else {
        proceed(head.by(current.identify(head)), incoming);
      }
    }

    private void proceed(Request identified, org.eclipse.jetty.server.Request incoming) {
      known = identified;
      Request request = identified.having(query(incoming));
      AccessGuard.authorize(request, endpoint);
      if (request.reads()) {
        enqueue(request);
      } else {
        readBody(request, incoming);
      }
    }

    /** Holds no thread while the client is silent. */
    private void readBody(Request request, org.eclipse.jetty.server.Request incoming) {
      if (incoming.getLength() > MAX_BODY_BYTES) {
        throw tooLarge();
      }
      Content.Source.asByteArrayAsync(
          incoming,
          MAX_BODY_BYTES,
          Promise.Invocable.from(
              InvocationType.NON_BLOCKING,
              body -> attempt(() -> enqueue(request.with(body))),
              failure ->
                  refuse(
                      failure instanceof IllegalStateException
                          ? tooLarge()
                          : new HttpError(
                              400,
                              ErrorCode.BAD_REQUEST,
                              "The body could not be read.",
                              "Send it again."))));
    }

    private void enqueue(Request request) {
      enqueue(request, () -> endpoint.answer(request));
    }

    private void enqueue(Request request, Supplier<Reply> reply) {
      lanes.first(request, endpoint).execute(() -> attempt(() -> route(request, reply)));
    }

    private void route(Request request, Supplier<Reply> reply) throws IOException {
      Optional<?> store = endpoint.storeFor(request);
      if (store.isEmpty()) {
        answer(request, reply, () -> false);
        return;
      }
      new StoreCall(request, reply, lanes.ofStore(store.get())).start();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback answers its own errors.
    private void await(Request request, Reply.Later later) {
      if (!roomToWait.tryAcquire()) {
        later.event().cancel(false);
        throw new RejectedExecutionException();
      }
      waits = true;
      Scheduler.Task limit =
          getServer().getScheduler().schedule(() -> later.event().cancel(false), later.atMost());

      later
          .event()
          .whenComplete(
              (result, cancelled) -> {
                limit.cancel();
                roomToWait.release();
                attempt(() -> enqueue(request, later.reply()));
              });
    }

    private void answer(Request request, Supplier<Reply> maker, BooleanSupplier othersWait)
        throws IOException {
      Reply reply = maker.get();
      waits = false;
      if (reply.later().isPresent()) {
        await(request, reply.later().get());
      } else if (reply.stream().isPresent()) {
        responder.stream(reply, reply.stream().get(), othersWait);
      } else {
        responder.send(reply);
      }
    }

    private boolean refuse(HttpError refusal) {
      if (refusal.status() == 401 || refusal.status() == 403) {
        known.auditDenial(refusal.error().problem());
      }
      Reply reply = Reply.json(refusal.status(), endpoint.describe(refusal));
      for (Map.Entry<String, String> header : refusal.headers().entrySet()) {
        reply = reply.withHeader(header.getKey(), header.getValue());
      }
      return responder.send(reply);
    }

    /** A request in a store's lane, which is answered by the deadline even if the store hangs. */
    private final class StoreCall extends FutureTask<Boolean> {
      private final ThreadPoolExecutor lane;
      private volatile Scheduler.Task deadline = () -> false;

      StoreCall(Request request, Supplier<Reply> reply, ThreadPoolExecutor lane) {
        super(() -> attempt(() -> answer(request, reply, () -> !lane.getQueue().isEmpty())), true);
        this.lane = lane;
      }

      void start() {
        deadline = getServer().getScheduler().schedule(this::giveUp, limits.storeDeadline());
        lane.execute(this);
      }

      @Override
      protected void done() {
        deadline.cancel();
      }

      private void giveUp() {
        var late =
            new HttpError(
                503,
                ErrorCode.STORE_UNRESPONSIVE,
                "The store gave no answer within "
                    + Durations.format(limits.storeDeadline())
                    + ": it hangs, or too many readers wait for it.",
                "Try again, and see the status page.");
        if (refuse(late)) {
          lane.remove(this);
          cancel(true);
        }
      }
    }
  }

  private static boolean isPrivate(org.eclipse.jetty.server.Request incoming) {
    return incoming.getConnectionMetaData().isSecure()
        || (incoming.getConnectionMetaData().getRemoteSocketAddress()
                instanceof InetSocketAddress peer
            && peer.getAddress().isLoopbackAddress());
  }

  private static HttpError refusal(TrifoldException error) {
    if (error.is(ErrorCode.INTERNAL_ERROR) || error.is(ErrorCode.OUT_OF_MEMORY)) {
      LOG.error("A request failed: {}", error.problem(), error);
    }
    return switch (error.kind()) {
      case USAGE -> new HttpError(400, error);
      case TRANSIENT, CONFLICT -> new HttpError(503, error);
      default -> new HttpError(500, error);
    };
  }

  private static HttpError tooLarge() {
    return new HttpError(
        413, ErrorCode.BODY_TOO_LARGE, "The body is larger than the limit of 64 KiB.", "");
  }

  private static Map<String, String> query(org.eclipse.jetty.server.Request incoming) {
    Map<String, String> query = new HashMap<>();
    try {
      org.eclipse.jetty.server.Request.extractQueryParameters(incoming)
          .forEach(field -> query.put(field.getName(), field.getValue()));
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new HttpError(
          400, ErrorCode.BAD_REQUEST, "The query is not percent-encoded UTF-8.", "");
    }
    return query;
  }
}
