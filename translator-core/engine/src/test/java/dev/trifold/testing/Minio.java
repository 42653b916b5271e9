package dev.trifold.testing;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** MinIO on loopback, which enforces policies. {@code -Dminio.server} names its executable. */
public final class Minio implements AutoCloseable {
  public static final String ROOT_KEY = "test-root";
  public static final String ROOT_SECRET = "test-secret";

  private static final int MAX_LOOKS = 6000;

  private final Launcher launcher;
  private final String address;

  /** Returns once it serves. All its files are in this folder. */
  public Minio(Path folder) throws IOException, InterruptedException {
    address = "127.0.0.1:" + Launcher.freePort();
    launcher =
        new Launcher(folder)
            .with(
                Map.of(
                    "HOME",
                    folder.toString(),
                    "MINIO_ROOT_USER",
                    ROOT_KEY,
                    "MINIO_ROOT_PASSWORD",
                    ROOT_SECRET,
                    "MINIO_BROWSER",
                    "off",
                    "MINIO_UPDATE",
                    "off"));
    Path data = Files.createDirectories(folder.resolve("data"));
    String program = System.getProperty("minio.server", "minio");
    Child server =
        launcher.start(List.of(program, "server", "--address", address, data.toString()));
    for (int look = 0; !isReady(); look++) {
      if (look == MAX_LOOKS || !server.process().isAlive()) {
        close();
        throw new AssertionError("MinIO did not start:\n" + server.printed());
      }
      Thread.sleep(50);
    }
  }

  public String endpoint() {
    return "http://" + address;
  }

  /** The variables that point a child process at this server, with the root key. */
  public Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL",
        endpoint(),
        "AWS_REGION",
        "us-east-1",
        "AWS_ACCESS_KEY_ID",
        ROOT_KEY,
        "AWS_SECRET_ACCESS_KEY",
        ROOT_SECRET);
  }

  @Override
  public void close() {
    launcher.close();
  }

  private boolean isReady() {
    try {
      URI health = URI.create(endpoint() + "/minio/health/cluster");
      return ((HttpURLConnection) health.toURL().openConnection()).getResponseCode() == 200;
    } catch (IOException e) {
      return false;
    }
  }
}
