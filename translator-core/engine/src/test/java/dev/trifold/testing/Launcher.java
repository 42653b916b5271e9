package dev.trifold.testing;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Starts processes for a test, and on closing ends those that it started. They get dummy AWS keys,
 * and none of the developer's settings for a cloud, Trifold or the JVM.
 */
public final class Launcher implements AutoCloseable {
  private static final Pattern NOT_INHERITED =
      Pattern.compile(
          "(AWS|AZURE|GOOGLE|HADOOP|TRIFOLD)_.*|JAVA_OPTS|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS");

  private final Path logs;
  private final Map<String, String> environment = new HashMap<>();
  private final List<Child> started = new CopyOnWriteArrayList<>();
  private Path workingFolder;
  private boolean errorsApart;

  /** Processes run in this folder, and what they print goes to files in it. */
  public Launcher(Path folder) {
    logs = folder;
    workingFolder = folder;
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("AWS_ACCESS_KEY_ID", "test");
    environment.put("AWS_SECRET_ACCESS_KEY", "test");
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
  }

  /** The checkout that is being tested. */
  public static Path root() {
    return Path.of(System.getProperty("trifold.root"));
  }

  /** A loopback port that was free just now, for a server that cannot choose its own. */
  public static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      return socket.getLocalPort();
    }
  }

  public Launcher in(Path folder) {
    workingFolder = folder;
    return this;
  }

  public Launcher with(Map<String, String> variables) {
    environment.putAll(variables);
    return this;
  }

  /** Leaves standard error out of {@link Child#printed}. A failure still shows it. */
  public Launcher keepingErrorsApart() {
    errorsApart = true;
    return this;
  }

  /** Starts {@code bin/trifold}. It replaces itself with the JVM, so the process is Trifold's. */
  public Child trifold(String... arguments) throws IOException {
    return trifoldUnder(List.of(), arguments);
  }

  /** Starts {@code bin/trifold} as the last arguments of another command. */
  public Child trifoldUnder(List<String> wrapper, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(root().resolve("bin/trifold").toString());
    return start(command, arguments);
  }

  /** Starts the command line from the test's own class path, which needs no packaged product. */
  public Child trifoldFromClasses(List<String> jvmOptions, String... arguments) throws IOException {
    List<String> options = new ArrayList<>(jvmOptions);
    options.addAll(List.of("-cp", System.getProperty("java.class.path"), "dev.trifold.cli.Main"));
    return java(options, arguments);
  }

  /** Starts the JVM of {@code JAVA_HOME}, tuned for a short life. */
  public Child java(List<String> optionsAndMainClass, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(environment.get("JAVA_HOME"), "bin", "java").toString());
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(optionsAndMainClass);
    return start(command, arguments);
  }

  public Child start(List<String> command, String... moreArguments) throws IOException {
    Path output = Files.createTempFile(Files.createDirectories(logs), "process-", ".log");
    Path errors = errorsApart ? Path.of(output + ".err") : output;
    var builder =
        new ProcessBuilder(Stream.concat(command.stream(), Stream.of(moreArguments)).toList())
            .directory(workingFolder.toFile())
            .redirectOutput(output.toFile())
            .redirectErrorStream(!errorsApart)
            .redirectError(errorsApart ? Redirect.to(errors.toFile()) : Redirect.DISCARD);
    builder.environment().keySet().removeIf(NOT_INHERITED.asMatchPredicate());
    builder.environment().putAll(environment);
    var child = new Child(builder.start(), output, errors);
    started.add(child);
    return child;
  }

  @Override
  public void close() {
    started.forEach(Child::kill);
  }
}
