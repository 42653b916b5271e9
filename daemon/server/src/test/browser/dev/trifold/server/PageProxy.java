package dev.trifold.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A reverse proxy that serves a daemon under a prefix, and can answer in its place. */
final class PageProxy implements AutoCloseable {
  private static final String PREFIX = "/behind/proxy";

  private record Answer(int status, String type, String body) {}

  private final Client daemon;
  private final HttpServer server;
  private final Map<String, Answer> answers = new ConcurrentHashMap<>();
  private volatile boolean asksForPasswords;

  PageProxy(Client daemon) throws IOException {
    this.daemon = daemon;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext(PREFIX, this::handle);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + PREFIX;
  }

  void answer(String path, int status, String body) {
    answers.put(path, new Answer(status, "text/plain", body));
  }

  /** From now on, a 401 makes the browser open its login dialog. */
  void askForPasswords() {
    asksForPasswords = true;
  }

  void passEverythingOn() {
    answers.clear();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getRawPath().substring(PREFIX.length());
      Answer answer = answers.get(path);
      if (answer == null) {
        HttpResponse<String> reply = daemon.send(exchange.getRequestMethod(), path, "");
        String type = reply.headers().firstValue("Content-Type").orElse("text/plain");
        answer = new Answer(reply.statusCode(), type, reply.body());
      }
      exchange.getResponseHeaders().set("Content-Type", answer.type());
      if (asksForPasswords) {
        exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"Trifold\"");
      }
      exchange.sendResponseHeaders(answer.status(), 0);
      exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
    }
  }
}
