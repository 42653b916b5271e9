package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.delta.TestTable;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A Delta table on disk, and the command line run in this JVM. */
public abstract class CommandFixture {
  public record Ran(int status, String out, String err) {
    public List<JsonNode> json() {
      return out.lines()
          .map(
              line -> {
                try {
                  return new ObjectMapper().readTree(line);
                } catch (IOException e) {
                  throw new AssertionError(line, e);
                }
              })
          .toList();
    }

    public List<String> field(String name) {
      return json().stream().map(line -> line.get(name).asText()).toList();
    }
  }

  @TempDir protected Path lake;
  protected final Storage storage = new LocalStorage();
  protected TestTable table;
  protected String path;

  @BeforeEach
  protected void writeATable() throws IOException {
    path = lake.toRealPath().resolve("trips").toString();
    table = TestTable.createPartitioned(storage, Location.parse(path));
    table.append(3);
  }

  protected static Ran run(String... args) {
    return answer("", args);
  }

  static Ran answer(String input, String... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status =
        Main.run(
            args,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintStream(out),
            new PrintStream(err));
    return new Ran(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  List<StoredFile> filesIn(Location folder) {
    return storage.list(folder, "").stream()
        .flatMap(
            entry ->
                entry.isFolder()
                    ? Stream.concat(Stream.of(entry), filesIn(entry.location()).stream())
                    : Stream.of(entry))
        .toList();
  }
}
