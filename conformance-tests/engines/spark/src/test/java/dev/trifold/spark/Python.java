package dev.trifold.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** A script of {@code src/test/python} in a process of its own, which answers line by line. */
final class Python implements AutoCloseable {
  private final ObjectMapper json = new ObjectMapper();
  private final Process process;
  private final Writer requests;
  private final BufferedReader replies;

  /** The system property names the interpreter. */
  Python(String property, String script) {
    String interpreter =
        Objects.requireNonNull(System.getProperty(property), "Set -D" + property + "=<python>");
    Path file = Path.of("src", "test", "python", script);
    try {
      process =
          new ProcessBuilder(interpreter, "-B", file.toString())
              .redirectError(Redirect.INHERIT)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    requests = process.outputWriter(UTF_8);
    replies = process.inputReader(UTF_8);
  }

  /** Calls a function of the script. What it raises is thrown, with its traceback. */
  JsonNode call(String function, Map<String, ?> arguments) {
    try {
      requests.write(json.writeValueAsString(Map.of("function", function, "arguments", arguments)));
      requests.write('\n');
      requests.flush();
      JsonNode reply = json.readTree(Objects.requireNonNull(replies.readLine(), "Python ended"));
      if (reply.has("error")) {
        throw new IllegalStateException(reply.get("error").asText());
      }
      return reply.get("result");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
