package dev.trifold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.readers.ReaderFault;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's table of readers is the code's. A failure prints the rows to paste. */
class ReaderTableTest {
  @Test
  void theManualListsEveryFaultAndNoOther() throws IOException {
    String table =
        Stream.of(ReaderFault.values())
            .map(ReaderTableTest::rowOf)
            .collect(Collectors.joining("", "|---|---|---|---|---|---|\n", "\n"));

    assertThat(Files.readString(Launcher.root().resolve("docs/reference/readers.md")))
        .contains(table);
  }

  private static String rowOf(ReaderFault fault) {
    return Stream.of(
            fault.through() == ReaderFault.Through.ICEBERG ? "Iceberg" : "Hudi in place",
            fault.who(),
            fault.effect() == ReaderFault.Effect.THROWS ? "Throws" : "**Wrong rows**",
            fault.cause(),
            fault.copyCures() ? "Yes" : "No",
            fault.wayOut())
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }
}
