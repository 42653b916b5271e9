package dev.trifold.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.job.Jobs;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypedInputTest {
  @TempDir Path folder;

  @Test
  void everyWayOfTypingAPathGivesOneLocation() throws IOException {
    Path table =
        Files.createDirectories(folder.resolve("my tablé 100%/_delta_log"))
            .getParent()
            .toRealPath();
    Files.createSymbolicLink(folder.resolve("link"), table);
    for (String typed :
        List.of(
            "my tablé 100%",
            "./my tablé 100%/",
            "link",
            "link/_delta_log/",
            " link ",
            "link/../link/.",
            table + "//",
            "file:" + table,
            "FILE://" + table,
            "file://localhost" + table,
            table.toUri().toString(),
            table + "/_delta_log")) {
      assertThat(Jobs.PLUGINS.locate(typed, folder)).as(typed).isEqualTo(Location.of(table));
    }
    assertThat(Jobs.PLUGINS.locate("link/later", folder))
        .isEqualTo(Location.of(table.resolve("later")));
  }

  @Test
  void anObjectKeyIsNeverDecodedAndKeysInAUrlAreNeverRepeated() {
    assertThat(Jobs.PLUGINS.locate(" s3a://lake//a%20b/_delta_log/ "))
        .hasToString("s3://lake/a%20b");
    assertThatThrownBy(() -> Jobs.PLUGINS.locate("s3://key:secret@lake/t"))
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> Jobs.PLUGINS.locate("a".repeat(5000))).hasMessageContaining("limit");
  }

  @ParameterizedTest
  @CsvSource({
    "10ms, PT0.01S",
    "5s, PT5S",
    "5 Seconds, PT5S",
    "10M, PT10M",
    "1h 30m, PT90M",
    "1.5h, PT90M",
    "30d, P30D",
    "2 weeks, P14D",
    "PT5S, PT5S",
    "0, PT0S"
  })
  void readsLengthsOfTime(String typed, Duration expected) {
    assertThat(Durations.parse(typed)).isEqualTo(expected);
    assertThat(Durations.parse(Durations.format(expected))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "-5s", "5 months", "1,5h", "s", "999999999w", "5s and more"})
  void neverGuessesALengthOfTime(String typed) {
    assertThatThrownBy(() -> Durations.parse(typed)).hasMessageContaining("with a unit");
  }
}
