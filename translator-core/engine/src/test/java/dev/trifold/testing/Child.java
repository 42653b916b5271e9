package dev.trifold.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A process that a {@link Launcher} started. Every wait ends, and fails with what it printed. */
public final class Child {
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final Pattern URL = Pattern.compile("https?://127\\.0\\.0\\.1:[0-9]+");

  private final Process process;
  private final Path output;
  private final Path errors;
  private long bytesAwaited;

  Child(Process process, Path output, Path errors) {
    this.process = process;
    this.output = output;
    this.errors = errors;
  }

  public Process process() {
    return process;
  }

  /** All that it has printed so far. */
  public String printed() throws IOException {
    return new String(Files.readAllBytes(output), UTF_8);
  }

  /** Writes a line to its standard input. */
  public void tell(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** The next line with a match, after those that earlier calls have passed. */
  public String awaitLine(Pattern wanted) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try (InputStream in = new BufferedInputStream(Files.newInputStream(output))) {
      in.skipNBytes(bytesAwaited);
      var line = new ByteArrayOutputStream();
      for (boolean lastLook = false; ; ) {
        for (int next = in.read(); next >= 0; next = in.read()) {
          bytesAwaited++;
          if (next != '\n') {
            line.write(next);
          } else if (wanted.matcher(line.toString(UTF_8)).find()) {
            return line.toString(UTF_8);
          } else {
            line.reset();
          }
        }
        if (lastLook) {
          throw failure("printed no line with " + wanted);
        }
        lastLook = process.waitFor(20, TimeUnit.MILLISECONDS) || System.nanoTime() - deadline > 0;
      }
    }
  }

  /** The loopback address that a server prints once it listens. */
  public String awaitUrl() throws IOException, InterruptedException {
    return URL.matcher(awaitLine(URL)).results().findFirst().orElseThrow().group();
  }

  public int awaitExit() throws IOException, InterruptedException {
    if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw failure("did not end");
    }
    return process.exitValue();
  }

  /** Returns what it printed. */
  public String awaitSuccess() throws IOException, InterruptedException {
    if (awaitExit() != 0) {
      throw failure("ended with status " + process.exitValue());
    }
    return printed();
  }

  /** Ends it as {@code kill -9} does, and waits until it is gone. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  private AssertionError failure(String what) throws IOException {
    String apart = errors.equals(output) ? "" : new String(Files.readAllBytes(errors), UTF_8);
    return new AssertionError("The process " + what + ":\n" + printed() + apart);
  }
}
