package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs the common commands on a scratch table, so that the launcher can record which classes they
 * load and archive them for a faster start.
 */
public final class ClassArchiveWarmup {
  private ClassArchiveWarmup() {}

  /** Takes a copy of a Delta table, which it syncs in steps, and then local or remote. */
  public static void main(String[] args) throws IOException {
    Main.silenceLibraries();
    String table = args[0];
    Path log = Path.of(table, BuiltInPlugins.ALL.sources().get(0).metadataFolder());
    List<Path> hidden;
    try (Stream<Path> files = Files.list(log)) {
      hidden =
          files
              .filter(file -> file.getFileName().toString().compareTo("00000000000000000002") > 0)
              .sorted()
              .toList();
    }
    for (Path file : hidden) {
      Files.move(file, Path.of(table).resolve(file.getFileName()));
    }
    run("sync", table, "--keep-snapshots", "2");
    for (Path file : hidden) {
      Files.move(Path.of(table).resolve(file.getFileName()), file);
      run("sync", table);
    }
    run("sync", table, "--json");
    run("sync", table, "--full", "--to", "iceberg");
    run("sync", table, "--full", "--to", "iceberg,hudi");
    run("sync", table, "--full", "--dry-run");
    run("check", table);
    run("status", table, "--max-lag", "1m");
    run("sync", log.resolve("missing").toString());
    run("--help");
    if (List.of(args).contains("remote")) {
      syncAnEmptyBucket();
    }
  }

  /** Loading AWS's SDK is most of a small sync on S3. The bucket is a stub on loopback. */
  private static void syncAnEmptyBucket() throws IOException {
    HttpServer stub =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    stub.createContext(
        "/",
        exchange -> {
          byte[] empty =
              "<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>"
                  .getBytes(UTF_8);
          boolean lists = String.valueOf(exchange.getRequestURI().getQuery()).contains("list-type");
          exchange.sendResponseHeaders(lists ? 200 : 404, lists ? empty.length : -1);
          exchange.getResponseBody().write(empty, 0, lists ? empty.length : 0);
          exchange.close();
        });
    stub.start();
    System.setProperty("aws.accessKeyId", "none");
    System.setProperty("aws.secretAccessKey", "none");
    try {
      run(
          "sync",
          "s3://bucket/table",
          "--region=us-east-1",
          "--s3-endpoint=http://127.0.0.1:" + stub.getAddress().getPort());
    } finally {
      stub.stop(0);
    }
  }

  private static void run(String... args) {
    var nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    Main.run(args, InputStream.nullInputStream(), nowhere, nowhere);
  }
}
