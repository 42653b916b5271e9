package dev.trifold.catalog.hive;

import dev.trifold.catalog.Breaker;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** One Thrift connection, made on first use. For one thread. */
final class MetastoreConnection implements AutoCloseable {
  interface Request<T> {
    T send(ThriftHiveMetastore.Iface metastore) throws TException;
  }

  private static final int CONNECT_MILLIS = 10_000;
  private static final int REPLY_MILLIS = 60_000;
  private static final int MAX_QUOTED = 300;

  private final MetastoreAddress address;
  private final Breaker breaker;
  private @Nullable TSocket socket;
  private ThriftHiveMetastore.@Nullable Client client;

  MetastoreConnection(MetastoreAddress address, Breaker breaker) {
    this.address = address;
    this.breaker = breaker;
  }

  /** Whom the server is told that it acts for, as by Hadoop's own clients. */
  static String user() {
    String named = System.getenv("HADOOP_USER_NAME");
    return named == null || named.isBlank() ? System.getProperty("user.name") : named.strip();
  }

  /**
   * Runs a request. An error that the request does not catch itself is explained.
   *
   * @param action completes "Cannot"
   */
  <T> T call(String action, Request<T> request) {
    return breaker.call(
        () -> {
          try {
            return request.send(client());
          } catch (TTransportException | TProtocolException e) {
            close();
            throw new Breaker.NoAnswer(
                unavailable(action, reasonOf(e.getCause() == null ? e : e.getCause()), e));
          } catch (TException e) {

            throw refused(action, e);
          }
        },
        () -> unavailable(action, "it is not answering", null));
  }

  @Override
  public void close() {
    if (socket != null) {
      socket.close();
    }
    socket = null;
    client = null;
  }

  private ThriftHiveMetastore.Client client() throws TException {
    if (client != null) {
      return client;
    }
    List<MetastoreAddress.Server> servers = address.servers();
    for (int i = 0; ; i++) {
      try {
        return connect(servers.get(i));
      } catch (TTransportException e) {
        close();
        if (i == servers.size() - 1) {
          throw e;
        }
      }
    }
  }

  private ThriftHiveMetastore.Client connect(MetastoreAddress.Server server) throws TException {
    socket =
        new TSocket(
            new TConfiguration(), server.host(), server.port(), CONNECT_MILLIS, CONNECT_MILLIS);
    socket.open();
    var opened = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
    opened.setUgi(user(), List.of());
    socket.setSocketTimeout(REPLY_MILLIS);
    client = opened;
    return opened;
  }

  private TrifoldException unavailable(String action, String reason, @Nullable Throwable cause) {
    return new TrifoldException(
        Kind.TRANSIENT,
        ErrorCode.CATALOG_UNAVAILABLE,
        "Cannot %s at %s: %s.".formatted(action, address, reason),
        Advice.of(
            "Check ",
            Fix.key("hive.uri"),
            ", and that the server takes plain Thrift, without Kerberos or TLS."),
        cause);
  }

  private TrifoldException refused(String action, TException e) {
    String reason = reasonOf(e);
    String words = reason.toLowerCase(Locale.ROOT);
    String problem = "Cannot %s: %s.".formatted(action, reason);
    if (words.contains("accesscontrolexception") || words.contains("permission denied")) {
      return new TrifoldException(
          Kind.FAILED,
          ErrorCode.ACCESS_DENIED,
          problem,
          "Grant it to " + user() + ", or name another user in HADOOP_USER_NAME.",
          e);
    }
    return new TrifoldException(
        Kind.FAILED,
        ErrorCode.CATALOG_ERROR,
        problem,
        words.contains("filesystem")
            ? "The metastore opens each table's folder, so give it that store's connector and keys."
            : "See the metastore's log.",
        e);
  }

  /** A server's message may be a whole stack trace. */
  private static String reasonOf(Throwable e) {
    String reason =
        Objects.requireNonNullElse(e.getMessage(), "").lines().findFirst().orElse("").strip();
    return reason.isEmpty()
        ? e.getClass().getSimpleName()
        : reason.substring(0, Math.min(reason.length(), MAX_QUOTED)).replaceFirst("\\.$", "");
  }
}
