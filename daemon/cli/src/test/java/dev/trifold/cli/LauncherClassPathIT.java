package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/trifold} with a Java that prints its arguments. */
class LauncherClassPathIT {
  private Path home;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    home = folder.toRealPath();
    Path bin = Files.createDirectories(home.resolve("bin"));
    Files.copy(Path.of(System.getProperty("trifold.root"), "bin/trifold"), bin.resolve("trifold"));
    Files.setPosixFilePermissions(
        Files.writeString(bin.resolve("java"), "#!/bin/sh\nprintf '%s\\n' \"$@\"\n"),
        PosixFilePermissions.fromString("rwx------"));
    Files.writeString(home.resolve("classpath"), "lib/a.jar");
    Files.createFile(home.resolve("daemon-1.0.jar"));
  }

  @Test
  void extraJarsAndFoldersComeAfterTrifoldsOwn() throws Exception {
    Path jar = Files.createFile(home.resolve("login.jar"));
    Path folder = Files.createDirectory(home.resolve("more jars"));

    assertThat(serve(jar + "::" + folder))
        .contains("%1$s/daemon-1.0.jar:%1$s/lib/a.jar:%2$s:%3$s/*".formatted(home, jar, folder));
  }

  @Test
  void aMissingJarIsNamed() throws Exception {
    assertThat(serve("missing.jar"))
        .singleElement()
        .asString()
        .startsWith("trifold: TRIFOLD_CLASSPATH names missing.jar");
  }

  @Test
  void aFullHeapDoesNotEndTheDaemon() throws Exception {
    assertThat(serve("")).contains("serve").doesNotContain("-XX:+ExitOnOutOfMemoryError");
  }

  private List<String> serve(String extras) throws IOException, InterruptedException {
    var builder = new ProcessBuilder("bash", home.resolve("bin/trifold").toString(), "serve");
    builder.environment().remove("JAVA_OPTS");
    builder.environment().put("JAVA_HOME", home.toString());
    builder.environment().put("TRIFOLD_CLASSPATH", extras);
    Process process = builder.directory(home.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    process.waitFor();
    return output.lines().toList();
  }
}
