package dev.trifold.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ErrorCodeTest {
  /** These steer the engine, and never reach a user. */
  private static final Set<ErrorCode> INTERNAL =
      Set.of(ErrorCode.NEEDS_SNAPSHOT, ErrorCode.DEFERRED);

  @Test
  void theManualsTablesOfCodesListExactlyTheCodesThereAre() throws IOException {
    Set<String> documented = new TreeSet<>();
    try (Stream<Path> pages = Files.walk(Path.of(System.getProperty("trifold.root"), "docs"))) {
      for (Path page : pages.filter(file -> file.toString().endsWith(".md")).toList()) {
        int column = -1;
        for (String line : Files.readAllLines(page)) {
          List<String> cells = List.of(line.split("\\s*\\|\\s*"));
          column =
              !line.startsWith("|") ? -1 : cells.contains("Code") ? cells.indexOf("Code") : column;
          if (column >= 0) {
            Pattern.compile("`([a-z0-9_]+)`")
                .matcher(cells.get(column))
                .results()
                .forEach(code -> documented.add(code.group(1)));
          }
        }
      }
    }
    assertThat(documented)
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(ErrorCode.values())
                .filter(code -> !INTERNAL.contains(code))
                .map(ErrorCode::label)
                .toList());
  }
}
