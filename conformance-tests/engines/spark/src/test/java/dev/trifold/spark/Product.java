package dev.trifold.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The packaged {@code trifold} command. It has other Jackson, Parquet and Iceberg versions than
 * Spark, so it runs in a class loader that shares only the JDK.
 */
final class Product implements AutoCloseable {
  private static final String MAIN_CLASS = "dev.trifold.cli.Main";

  private final List<Path> jars = new ArrayList<>();
  private final URLClassLoader loader;
  private final Method main;

  /** How a command ended, and what it printed. */
  record Outcome(int status, String out, String err) {
    /** The objects that {@code --json} printed, one a line. */
    List<JsonNode> json() {
      try {
        return new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(out).readAll();
      } catch (IOException e) {
        throw new AssertionError("Not JSON lines: " + this, e);
      }
    }

    JsonNode about(Format format) {
      return json().stream()
          .filter(line -> line.path("target").asText().equals(format.label()))
          .findFirst()
          .orElseThrow(() -> new AssertionError("Nothing about " + format + ": " + this));
    }

    Outcome assertStatus(int expected) {
      assertThat(status).as("exit status of%n%s%s", out, err).isEqualTo(expected);
      return this;
    }
  }

  Product() throws IOException, ReflectiveOperationException {
    Path target = Path.of(System.getProperty("trifold.root"), "daemon", "cli", "target");
    jars.add(target.resolve("daemon-" + System.getProperty("trifold.version") + ".jar"));
    for (String jar : Files.readString(target.resolve("classpath")).split(File.pathSeparator)) {
      jars.add(target.resolve(jar.strip()));
    }
    URL[] urls = new URL[jars.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = jars.get(i).toUri().toURL();
    }
    loader = new URLClassLoader("trifold", urls, ClassLoader.getPlatformClassLoader());
    silenceLibraries();
    main =
        loader
            .loadClass(MAIN_CLASS)
            .getMethod(
                "run", String[].class, InputStream.class, PrintStream.class, PrintStream.class);
  }

  /** As the product's {@code main} does, but without leaving the setting for Spark to find. */
  private void silenceLibraries() throws ReflectiveOperationException {
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    try {
      loader.loadClass("org.slf4j.LoggerFactory").getMethod("getILoggerFactory").invoke(null);
    } finally {
      System.clearProperty("slf4j.provider");
    }
  }

  Outcome run(List<String> arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    ClassLoader sparks = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      Object status =
          main.invoke(
              null,
              arguments.toArray(String[]::new),
              InputStream.nullInputStream(),
              new PrintStream(out, true, UTF_8),
              new PrintStream(err, true, UTF_8));
      return new Outcome((Integer) status, out.toString(UTF_8), err.toString(UTF_8));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError("trifold " + arguments + " threw", e);
    } finally {
      Thread.currentThread().setContextClassLoader(sparks);
    }
  }

  /** The same command as a process of its own, for {@code serve}. */
  ProcessBuilder process(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp"));
    command.add(jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    command.add(MAIN_CLASS);
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }
}
