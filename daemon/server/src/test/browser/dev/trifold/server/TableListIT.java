package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** How the status page's list behaves under the pointer and the keyboard. */
class TableListIT extends BrowserFixture {
  private static final String[] NAMES = {"s.a", "s.b", "s.c"};

  @Test
  void aSecondClickInTheSamePlaceResumesTheSameTable() {
    Client daemon = startThreeTables(SLOW);
    browser.open(daemon.url());

    browser.pointAt(row(daemon, "s.c") + " .pause");
    browser.click();
    browser.awaitTexts(".pill", "current", "current", "paused");
    browser.awaitTexts("[aria-disabled]");
    browser.click();

    browser.awaitTexts(".pill", "current", "current", "current");
    browser.awaitTexts(".name", NAMES);
  }

  @Test
  void aRowKeepsItsPlaceOnTheScreenWhenAnErrorAppearsAboveIt() {
    Client daemon = startThreeTables(EAGER);
    browser.open(daemon.url());
    WebElement pause = browser.find(row(daemon, "s.c") + " .pause");
    pause.click();
    browser.awaitTexts(".pill", "current", "current", "paused");
    String top = "return Math.round(arguments[0].getBoundingClientRect().top)";
    long before = (Long) browser.run(top, pause);

    tables.appendAndDeleteWithAVector("s/b");

    browser.awaitOne(".problem.refused", "Remedy");
    browser.awaitTexts(".name", NAMES);
    assertThat((Long) browser.run(top, pause)).isBetween(before - 1, before + 1);
    browser.find("#sort.due").click();
    browser.awaitTexts(".name", "s.b", "s.c", "s.a");
  }

  @Test
  void rowsKeepTheirPlacesWhenACardLosesALine() {
    Client daemon = startThreeTables(SLOW);
    browser.open(daemon.url());
    WebElement row = browser.find(row(daemon, "s.c"));
    String top = "return Math.round(arguments[0].getBoundingClientRect().top)";
    String addLine =
        "document.getElementById('requests').insertAdjacentHTML('beforeend', '<p id=line>x</p>');";
    long before = (Long) browser.run(addLine + top, row);

    browser.awaitTexts("#line");

    // The page scrolls by whole pixels, and a line's height is a fraction.
assertThat((Long) browser.run(top, row)).isBetween(before - 1, before + 1);
  }

  @Test
  void theFocusStaysOnARowThatNoLongerMatchesTheFilter() {
    Client daemon = startThreeTables(SLOW);
    browser.open(daemon.url());

    browser.find("#states .current").sendKeys(Keys.ENTER);
    browser.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER);
    browser.awaitTexts(".pill", "paused", "current", "current");
    daemon.send("POST", "/api/v1/tables/s.c/pause", "");
    browser.awaitTexts(".pill", "paused", "current", "paused");

    assertThat(browser.focused().getAccessibleName()).isEqualTo("Resume s.a");
  }

  @Test
  void aRemovedTableLeavesItsRowUntilTheListIsSorted() {
    Client daemon = startThreeTables(SLOW);
    browser.open(daemon.url());
    browser.awaitTexts(".name", NAMES);

    daemon.send("DELETE", "/api/v1/tables/s.a", "");

    browser.awaitTexts(".pill", "gone", "current", "current");
    browser.find("#sort").click();
    browser.awaitTexts(".name", "s.b", "s.c");
  }

  @Test
  void anActionsErrorShowsAtItsRowUntilItIsDismissedOrTheActionWorks() throws IOException {
    Client daemon = startThreeTables(SLOW);
    String row = row(daemon, "s.c");
    try (var proxy = new PageProxy(daemon)) {
      proxy.answer(
          "/api/v1/tables/" + daemon.table("s.c").get("id").asText() + "/pause",
          403,
          "{\"error\": {\"code\": \"read_only\", \"message\": \"No.\", \"remedy\": \"Ask.\"}}");
      browser.resize(390, 500);
      browser.open(proxy.url() + "/");
      WebElement pause = browser.find(row + " .pause");

      pause.click();
      browser.awaitOne(row + " .problem", "Pause failed", "read_only", "No.", "Remedy: Ask.");
      assertThat(browser.isOnScreen(row + " .problem")).isTrue();
      browser.awaitTexts("[aria-disabled]");
      browser.press(Keys.TAB, Keys.ENTER);
      assertThat(browser.texts(".problem")).isEmpty();
      assertThat(browser.focused()).isEqualTo(pause);

      pause.click();
      browser.awaitOne(row + " .problem", "Pause failed");
      browser.awaitTexts("[aria-disabled]");
      proxy.passEverythingOn();
      pause.click();
      browser.awaitTexts(row + " .pill", "paused");
      assertThat(browser.texts(".problem")).isEmpty();
    }
  }

  @Test
  void tenThousandTablesAreShownAHundredAtATimeAndAllAreSearched() throws IOException {
    Client daemon = startThreeTables(SLOW);
    var model = (ObjectNode) daemon.table("s.a");
    ArrayNode many = model.arrayNode();
    for (int i = 0; i < 10_000; i++) {
      many.add(model.deepCopy().put("id", "id" + i).put("name", "t" + i));
    }
    ((ObjectNode) many.get(7000)).put("state", "failed");
    try (var proxy = new PageProxy(daemon)) {
      proxy.answer("/api/v1/tables", 200, "{\"tables\": " + many + "}");
      browser.open(proxy.url() + "/");

      eventually(() -> assertThat(browser.texts(".name")).hasSize(100).startsWith("s.t7000"));
      browser.find("#more").click();
      assertThat(browser.texts(".name")).hasSize(200);
      browser.find("#filter").sendKeys("t9999");
      browser.awaitTexts(".name", "s.t9999");
    }
  }

  private Client startThreeTables(String config) {
    List.of("s/a", "s/b", "s/c").forEach(tables::create);
    Client daemon = start(config);
    List.of(NAMES).forEach(name -> daemon.awaitVersion(name, 0));
    return daemon;
  }
}
