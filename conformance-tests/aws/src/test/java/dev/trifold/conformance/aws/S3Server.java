package dev.trifold.conformance.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.trifold.storage.Location;
import dev.trifold.store.s3.S3Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.gaul.s3proxy.BlobStores;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.services.s3.S3Client;

/** S3Proxy on loopback, with its objects in memory. Its key and its secret are both "test". */
public final class S3Server implements AutoCloseable {
  private static final String KEY = "test";

  private final S3Proxy proxy;
  private final S3Client client;
  private final AtomicInteger buckets = new AtomicInteger();

  public S3Server() {
    // Logback's default level would print every byte of every request.
    if (LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME) instanceof Logger root) {
      root.setLevel(Level.ERROR);
    }
    proxy =
        S3Proxy.builder()
            .blobStore(new AtomicIfMatch(BlobStores.create("transient", new Properties())))
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, KEY, KEY)
            .ignoreUnknownHeaders(true)
            .stopTimeout(0)
            .build();
    try {
      proxy.start();
    } catch (Exception e) {
      throw new IllegalStateException("S3Proxy did not start", e);
    }
    client = PlainS3.client(endpoint(), AwsBasicCredentials.create(KEY, KEY));
  }

  /**
   * Serves the bucket "lake" until standard input ends, for tests with another class path. Prints a
   * direct endpoint, and one whose requests are logged to the given file.
   */
  public static void main(String[] args) throws IOException {
    try (var server = new S3Server();
        var logged = new S3Relay(server);
        var log = new PrintStream(Files.newOutputStream(Path.of(args[0])), true, UTF_8)) {
      server.client.createBucket(request -> request.bucket("lake"));
      logged.intercept(
          (request, onward) -> {
            log.println(request.summary());
            return onward.send(request);
          });
      System.out.println("endpoints " + server.endpoint() + " " + logged.endpoint());
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }

  public String endpoint() {
    return "http://127.0.0.1:" + proxy.getPort();
  }

  public S3Settings settings() {
    return settings(endpoint(), false);
  }

  /** The variables that point a child process at this server. */
  public Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL",
        endpoint(),
        "AWS_REGION",
        "us-east-1",
        "AWS_ACCESS_KEY_ID",
        KEY,
        "AWS_SECRET_ACCESS_KEY",
        KEY,
        "AWS_EC2_METADATA_DISABLED",
        "true");
  }

  /** Makes an empty bucket. */
  public Location newBucket() {
    String name = "bucket-" + buckets.incrementAndGet();
    client.createBucket(request -> request.bucket(name));
    return Location.parse("s3://" + name);
  }

  /** A client that shares no code with the product. */
  public S3Client client() {
    return client;
  }

  @Override
  public void close() {
    client.close();
    try {
      proxy.stop();
    } catch (Exception e) {
      throw new IllegalStateException("S3Proxy did not stop", e);
    }
  }

  static S3Settings settings(String endpoint, boolean singleWriter) {
    return new S3Settings(
        Optional.of("us-east-1"),
        Optional.of(endpoint),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        false,
        singleWriter);
  }
}
