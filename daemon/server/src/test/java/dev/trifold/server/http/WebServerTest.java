package dev.trifold.server.http;

import static dev.trifold.server.Client.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.config.HttpSettings;
import dev.trifold.config.ReadToken;
import dev.trifold.config.Rights;
import dev.trifold.server.Client;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Stalled clients and hung stores, over real sockets. A lane that is stuck stays so for a day. */
class WebServerTest {
  private static final Duration NEVER = Duration.ofDays(1);
  private static final Duration SOON = Duration.ofMillis(200);
  private static final int LARGE = 16 << 20;

  private final List<Socket> sockets = new ArrayList<>();
  private final AtomicInteger hanging = new AtomicInteger();
  private final AtomicInteger openStreams = new AtomicInteger();
  private final AtomicLong bytesStreamed = new AtomicLong();
  private WebServer server;
  private Client client;

  @AfterEach
  void stop() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    server.close();
  }

  @Test
  void clientsThatStallInTheirBodiesTakeNoThread() throws IOException {
    start(NEVER, NEVER);
    for (int i = 0; i < 100; i++) {
      open("POST /echo HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{");
    }

    assertThat(client.statusOf("GET", "/health", "")).isEqualTo(200);
    assertThat(client.send("POST", "/echo", "[]").body()).isEqualTo("[]");
    for (Socket stalled : sockets) {
      stalled.getOutputStream().write('}');
      assertThat(statusOn(stalled)).isEqualTo("200");
    }
  }

  @Test
  void aHungStoreDelaysNoOtherStore() throws IOException {
    start(NEVER, NEVER);
    for (int i = 0; i < 50; i++) {
      get("/store/a/hang");
    }
    eventually(() -> assertThat(hanging).hasValue(2));

    assertThat(client.send("GET", "/store/b/100000", "").body()).hasSize(100_000);
    assertThat(client.statusOf("GET", "/health", "")).isEqualTo(200);
    assertThat(hanging).hasValue(2);
  }

  @Test
  void requestsForAHungStoreAreAnsweredAtTheDeadlineAndGiveUpTheirThreads() throws IOException {
    start(SOON, NEVER);
    for (int i = 0; i < 5; i++) {
      get("/store/a/hang");
    }

    assertThat(client.get("/store/a/hang").at("/error/code").asText())
        .isEqualTo("store_unresponsive");
    for (Socket waiting : sockets) {
      assertThat(statusOn(waiting)).isEqualTo("503");
    }
    eventually(() -> assertThat(hanging).hasValue(0));
  }

  @Test
  void aStreamIsReadNoFasterThanItsClientTakesIt() throws IOException {
    start(NEVER, SOON);
    Socket reader = get("/store/a/" + Long.MAX_VALUE);

    reader.getInputStream().skipNBytes(LARGE);
    assertThat(bytesStreamed.get()).isLessThan(4L * LARGE);
    reader.close();
    eventually(() -> assertThat(openStreams).hasValue(0));
  }

  @Test
  void clientsThatStopReadingGiveWayToOneThatWaits() throws IOException {
    start(NEVER, SOON);
    Socket first = get("/store/a/" + Long.MAX_VALUE);
    Socket second = get("/store/a/" + Long.MAX_VALUE);
    assertThat(List.of(statusOn(first), statusOn(second))).containsOnly("200");
    for (int i = 0; i < 20; i++) {
      get("/store/a/" + Long.MAX_VALUE);
    }

    // Without giving way, these would time out behind those that keep the threads.
    for (Socket later : sockets.subList(2, sockets.size())) {
      assertThat(statusOn(later)).isEqualTo("200");
    }
    assertThat(client.send("GET", "/store/a/10", "").body()).hasSize(10);
  }

  @Test
  void aStreamThatBreaksIsNeverTakenForAWholeReply() {
    start(NEVER, NEVER);

    assertThatThrownBy(() -> client.send("GET", "/store/a/200000?broken", ""))
        .hasCauseInstanceOf(IOException.class);
    assertThat(client.statusOf("GET", "/store/a/10?broken", "")).isEqualTo(500);
    eventually(() -> assertThat(openStreams).hasValue(0));
  }

  @Test
  void theOldestUnsentReplyMakesRoomForANewOne() throws IOException {
    start(NEVER, NEVER);
    Socket stalled = get("/metrics");
    assertThat(statusOn(stalled)).isEqualTo("200");

    assertThat(client.send("GET", "/metrics", "").body()).hasSize(LARGE);
    assertThat(stalled.getInputStream().transferTo(OutputStream.nullOutputStream()))
        .isLessThan(LARGE);
  }

  @Test
  void aFullHeapFailsOneRequest() {
    start(NEVER, NEVER);

    assertThat(client.get("/oom").at("/error/code").asText()).isEqualTo("out_of_memory");
    assertThat(client.statusOf("GET", "/echo", "")).isEqualTo(200);
  }

  @Test
  void aReloadRevokesTokensButNeverTheLastOne() {
    start(NEVER, NEVER);
    server.reload(settings("daisy"));
    assertThat(client.statusOf("GET", "/echo", "", "Authorization", "Bearer daisy")).isEqualTo(200);

    server.reload(settings("poppy"));
    assertThatThrownBy(() -> server.reload(settings())).hasMessageContaining("last token");

    assertThat(client.statusOf("GET", "/echo", "", "Authorization", "Bearer daisy")).isEqualTo(401);
    assertThat(client.statusOf("GET", "/echo", "", "Authorization", "Bearer poppy")).isEqualTo(200);
  }

  private void start(Duration storeDeadline, Duration patience) {
    Map<String, Endpoint> endpoints =
        Map.of(
            "health",
            Endpoint.reading(() -> Reply.empty(200)),
            "metrics",
            Endpoint.reading(() -> Reply.of(200, "text/plain", new byte[LARGE])),
            "echo",
            request -> Reply.of(200, "text/plain", request.body()),
            "store",
            new Stores(),
            "oom",
            request -> {
              throw new OutOfMemoryError();
            });
    var limits = new HttpLimits(2, storeDeadline, patience, LARGE);
    server =
        new WebServer(
            settings(),
            Optional.empty(),
            endpoints,
            new AuditLog((event, caller) -> {}),
            Clock.systemUTC(),
            limits);
    server.start();
    client = new Client(server.url());
  }

  private static HttpSettings settings(String... secrets) {
    List<ReadToken> tokens =
        Stream.of(secrets)
            .map(
                text ->
                    new ReadToken(
                        "bi", Optional.of(text), Optional.empty(), Rights.ALL.withoutCredentials()))
            .toList();
    return new HttpSettings(
        InetAddress.getLoopbackAddress(),
        0,
        Optional.empty(),
        tokens,
        Optional.empty(),
        Optional.empty(),
        false);
  }

  private Socket get(String path) throws IOException {
    return open("GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
  }

  private Socket open(String request) throws IOException {
    var socket = new Socket();
    sockets.add(socket);
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout(120_000);
    URI url = URI.create(server.url());
    socket.connect(new InetSocketAddress(url.getHost(), url.getPort()));
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private static String statusOn(Socket socket) throws IOException {
    return new String(socket.getInputStream().readNBytes(12), UTF_8).replace("HTTP/1.1 ", "");
  }

  /** {@code /store/<name>/hang} hangs, and {@code /store/<name>/<size>} streams so many bytes. */
  private final class Stores implements Endpoint {
    @Override
    public Optional<?> storeFor(Request request) {
      return Optional.of(request.segment(1));
    }

    @Override
    public Reply answer(Request request) {
      if (!request.segment(2).equals("hang")) {
        long size = Long.parseLong(request.segment(2));
        return Reply.streaming(
            "text/plain", new Filler(size, request.query().containsKey("broken")));
      }
      hanging.incrementAndGet();
      try {
        new CountDownLatch(1).await();
      } catch (InterruptedException e) {
        hanging.decrementAndGet();
      }
      return Reply.empty(200);
    }
  }

  private final class Filler extends InputStream {
    private final boolean breaksAtTheEnd;
    private long left;

    Filler(long size, boolean breaksAtTheEnd) {
      this.left = size;
      this.breaksAtTheEnd = breaksAtTheEnd;
      openStreams.incrementAndGet();
    }

    @Override
    public int read() throws IOException {
      return read(new byte[1], 0, 1) < 0 ? -1 : 'x';
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (left == 0 && breaksAtTheEnd) {
        throw new IOException("The connection broke.");
      }
      if (left == 0) {
        return -1;
      }
      int count = (int) Math.min(left, length);
      Arrays.fill(into, offset, offset + count, (byte) 'x');
      left -= count;
      bytesStreamed.addAndGet(count);
      return count;
    }

    @Override
    public void close() {
      openStreams.decrementAndGet();
    }
  }
}
