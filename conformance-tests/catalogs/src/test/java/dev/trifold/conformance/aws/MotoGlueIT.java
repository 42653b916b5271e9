package dev.trifold.conformance.aws;

import dev.trifold.testing.Launcher;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** The same publishing against a Glue that others wrote. Runs in the profile {@code moto}. */
@Tag("moto")
class MotoGlueIT extends GlueContract {
  private static final Launcher LAUNCHER = new Launcher(Path.of("target"));
  private static int port;

  @BeforeAll
  static void startMoto() throws Exception {
    port = Launcher.freePort();
    String moto = System.getProperty("moto.server", "moto_server");
    LAUNCHER.start(List.of(moto, "-H", "127.0.0.1", "-p", "" + port)).awaitUrl();
  }

  @AfterAll
  static void stopMoto() {
    LAUNCHER.close();
  }

  @Override
  String endpoint() {
    return "http://127.0.0.1:" + port;
  }
}
