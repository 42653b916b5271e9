package dev.trifold.conformance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands, and the daemon too. */
public abstract class DaemonContract extends CommandsContract {
  protected DaemonContract(TestStore store) {
    super(store);
  }

  @Test
  @Tag("slow")
  void theDaemonFindsFollowsAndServesATable(@TempDir Path folder) throws Exception {
    try (Launcher launcher = new Launcher(folder).with(store.environment())) {
      Child daemon =
          launcher.trifold(
              "serve", asTyped(lake), "--to", "iceberg", "--port", "0", "--poll", "200ms");
      URI load = URI.create(daemon.awaitUrl() + "/iceberg/v1/namespaces/sales/tables/orders");
      awaitServed(daemon, load);
      table.deleteRows(table.liveFiles().get(1), 3);

      assertThat(awaitServed(daemon, load)).contains("\"" + table.location() + "/_iceberg\"");
      daemon.process().destroy();
      assertThat(daemon.awaitSuccess())
          .doesNotContain("ERROR")
          .doesNotContainPattern("WARN (?!.*ClickHouse)");
    }
    trifold.succeed("verify", typed);
  }

  private String awaitServed(Child daemon, URI load) throws Exception {
    HttpClient client = HttpClient.newHttpClient();
    for (int looks = 0; ; looks++) {
      String reply =
          client
              .send(HttpRequest.newBuilder(load).build(), HttpResponse.BodyHandlers.ofString())
              .body();
      if (reply.contains("\"v" + table.version() + "\":")) {
        return reply;
      }
      assertThat(daemon.process().isAlive() && looks < 1000).as(reply + daemon.printed()).isTrue();
      Thread.sleep(200);
    }
  }
}
