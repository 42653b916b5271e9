package dev.trifold.server;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Daemons for each test, and one browser for all the tests of a class. */
abstract class BrowserFixture extends DaemonFixture {
  /** Syncs each table once, and then only on request. */
  static final String SLOW = "defaults: {poll: 1h, to: [iceberg, hudi]}\nprefixes: [s3://lake]";

  static final String VERDICT = "#verdict .figure";

  static Browser browser;

  @BeforeAll
  static void openBrowser(@TempDir Path profile) {
    browser = new Browser(profile);
  }

  @AfterAll
  static void closeBrowser() {
    browser.close();
  }

  @BeforeEach
  void useADesktopScreen() {
    browser.resize(1360, 900);
  }

  @AfterEach
  void leaveThePage() {
    browser.open("about:blank");
  }

  /** The selector of a table's row. */
  static String row(Client daemon, String name) {
    return "[data-id='" + daemon.table(name).get("id").asText() + "']";
  }
}
