package dev.trifold.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
  @TempDir Path folder;

  @Test
  void aChildIsTalkedToLineByLineAndEndsWithItsLauncher() throws Exception {
    Pattern row = Pattern.compile("^row ");
    Child echo;
    try (var launcher = new Launcher(folder)) {
      echo = launcher.start(List.of("cat"));
      echo.tell("noise\nrow é\nrow 2");
      assertThat(echo.awaitLine(row)).isEqualTo("row é");
      echo.tell("row 3");
      assertThat(echo.awaitLine(row)).isEqualTo("row 2");
      assertThat(echo.awaitLine(row)).isEqualTo("row 3");
    }
    assertThat(echo.process().isAlive()).isFalse();
  }

  @Test
  void aChildThatFailsShowsEvenTheErrorsThatWereKeptApart() throws Exception {
    try (var launcher = new Launcher(folder.resolve("not yet")).keepingErrorsApart()) {
      Child child = launcher.start(List.of("sh", "-c", "echo result; echo trouble >&2; exit 3"));

      assertThatThrownBy(child::awaitUrl).hasMessageContainingAll("result", "trouble");
      assertThatThrownBy(child::awaitSuccess).hasMessageContaining("status 3");
      assertThat(child.printed()).isEqualTo("result\n");
    }
  }
}
