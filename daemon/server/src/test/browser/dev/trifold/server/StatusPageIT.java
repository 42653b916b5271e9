package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.testing.FakeClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What the status page says of the daemon and its tables. */
class StatusPageIT extends BrowserFixture {
  @Test
  void showsVersionsAndRemediesFiltersAndSyncsOnRequest() {
    List.of("sales/orders", "sales/returns").forEach(tables::create);
    tables.appendAndDeleteWithAVector("sales/returns");
    Client daemon = start(SLOW);
    daemon.await("sales.returns", "/state", "refused");
    daemon.awaitVersion("sales.orders", 0);
    String remedy = daemon.table("sales.returns").at("/targets/1/error/remedy").asText();

    browser.open(daemon.url());
    browser.awaitTexts(".name", "sales.returns", "sales.orders");
    browser.awaitTexts(VERDICT, "1 needs attention");
    browser.awaitOne(".problem.refused", "Remedy: " + remedy.replace("`", ""));

    browser.find("#filter").sendKeys("ORDERS");
    browser.awaitTexts(".name", "sales.orders");
    tables.append("sales/orders");
    browser.find(".sync").click();
    browser.awaitTexts(".iceberg, .hudi", "v1in step", "v1in step");
    browser.find(".name").click();
    browser.awaitOne("#runs", "request");

    assertThat(browser.strings("return performance.getEntriesByType('resource').map(r => r.name)"))
        .isNotEmpty()
        .allMatch(url -> url.startsWith(daemon.url()));
  }

  @Test
  void allIsWellOnlyUntilTwoTablesShareAName() {
    tables.create("bronze/crm/customers");
    browser.open(start(EAGER).url());
    browser.awaitTexts(VERDICT, "All is well");

    tables.create("silver/crm/customers");

    eventually(() -> assertThat(browser.texts(".problem code")).contains("name_clash"));
    browser.awaitOne(VERDICT, "attention");
  }

  @Test
  void aPrefixWithoutTablesIsNotWell() {
    tables.create("sales/orders");
    Client daemon = start("prefixes: [s3://lake/sales, s3://lake/mistyped]");
    daemon.awaitVersion("sales.orders", 0);

    browser.open(daemon.url());

    browser.awaitOne("#notices", "no_tables", "s3://lake/mistyped");
    browser.awaitTexts(VERDICT, "1 notice");
  }

  @Test
  void aPausedTableIsNeverCalledInStep() {
    tables.create("sales/orders");
    browser.open(start(SLOW).url());
    browser.awaitTexts(VERDICT, "All is well");

    browser.find(".pause").click();

    browser.awaitTexts(VERDICT, "1 paused");
    browser.awaitTexts(".iceberg", "v0not following");
  }

  @Test
  void saysHowLongAgoATableWasChecked() {
    var time = new FakeClock(Instant.now());
    clock = time;
    tables.create("sales/orders");
    Client daemon = start(SLOW);
    daemon.awaitVersion("sales.orders", 0);
    browser.open(daemon.url());

    time.advance(Duration.ofMinutes(7));
    browser.awaitTexts(".checked", "source, checked 7 min ago");
    browser.find(".sync").click();
    browser.awaitTexts(".checked", "source, checked 0 s ago");
  }

  @Test
  void aDamagedLogShowsOnceAndStillCountsWhenTheTableIsPaused() {
    tables.create("sales/orders").commitLines("{\"add\": broken");
    Client daemon = start(SLOW);
    daemon.await("sales.orders", "/targets/0/error/code", "log_damaged");
    daemon.await("sales.orders", "/targets/1/error/code", "log_damaged");

    browser.open(daemon.url());
    browser.awaitOne(".problem", "Iceberg and Hudi", "log_damaged");
    browser.find(".pause").click();

    browser.awaitTexts(".pause", "Resume");
    browser.awaitTexts(VERDICT, "1 needs attention");
  }

  @Test
  void theWorstLagNamesItsTableAndLeavesOutARefusedTarget() {
    tables.create("sales/returns");
    tables.appendAndDeleteWithAVector("sales/returns");
    Client daemon = start(EAGER);
    daemon.await("sales.returns", "/targets/0/state", "current");
    daemon.await("sales.returns", "/targets/1/state", "refused");

    browser.open(daemon.url());
    browser.awaitOne(".hudi", "never synced");
    browser.awaitTexts("#lag .figure", "0 s");

    tables.create("sales/orders").commitLines("{\"add\": broken");
    browser.awaitTexts("#lag a", "sales.orders");
  }

  @Test
  void aDaemonThatIsGoneIsAnnouncedWhereverThePageIsScrolled() {
    List.of("a/1", "a/2", "a/3", "a/4").forEach(tables::create);
    Client daemon = start(SLOW);
    browser.resize(390, 500);
    browser.open(daemon.url());
    browser.awaitTexts(VERDICT, "All is well");
    browser.run("scrollTo(0, document.body.scrollHeight)");
    assertThat(browser.isOnScreen("header")).isFalse();

    stop(daemon);

    browser.awaitOne("#connection", "The daemon does not answer");
    assertThat(browser.isOnScreen("#connection")).isTrue();
    browser.awaitTexts(VERDICT, "Unknown");
  }

  @Test
  void aRejectedTokenIsToldApartFromNoAnswer() throws IOException {
    tables.create("sales/orders");
    try (var proxy = new PageProxy(start(SLOW))) {
      browser.open(proxy.url() + "/");
      browser.awaitTexts(VERDICT, "All is well");

      proxy.answer("/api/v1/status", 502, "<h1>Bad Gateway</h1>");
      browser.awaitOne("#connection", "does not answer", "502");
      proxy.passEverythingOn();
      browser.awaitTexts("#connection .problem");

      proxy.answer("/api/v1/status", 401, "{\"error\": {\"message\": \"Wrong token.\"}}");
      browser.awaitTexts("#connection b", "Sign in again");
      proxy.passEverythingOn();
      browser.find("#connection button").click();
      browser.awaitTexts(VERDICT, "All is well");
    }
  }

  @Test
  void anOpenLoginDialogIsNotTakenForADaemonThatIsGone() throws IOException {
    tables.create("sales/orders");
    try (var proxy = new PageProxy(start(SLOW))) {
      browser.open(proxy.url() + "/");
      browser.awaitTexts(VERDICT, "All is well");

      proxy.askForPasswords();
      proxy.answer("/api/v1/status", 401, "{}");

      browser.awaitOne("#connection", "The daemon is up");
    }
  }

  @Test
  void nothingIsCutOffOnAPhone() {
    String longName = "sales/" + "long".repeat(30);
    tables.create(longName);
    tables.appendAndDeleteWithAVector(longName);
    browser.resize(390, 844);
    browser.open(start(SLOW).url());

    browser.awaitOne(".problem.refused", "Remedy");
    assertThat(browser.cutOff()).isEmpty();

    browser.find(".name").click();
    browser.awaitOne("#runs", "hudi_deletion_vectors");
    assertThat(browser.cutOff()).isEmpty();
  }

  @Test
  void markupInANameStaysText() {
    String name = "<img src=x onerror=\"alert(1)\">'\n&amp;";
    tables.create("odd/" + name);
    browser.open(start(SLOW).url());

    browser.awaitTexts(".name", "odd." + name);
    browser.find(".name").click();
    browser.awaitOne("#table-queries", "<img src=x");
    assertThat(browser.strings("return [...document.querySelectorAll('main img')]")).isEmpty();
  }

    @Test
  void aReadTokenSeesNoButtons() {
    tables.create("sales/orders");
    Client daemon = start(SLOW + "\nhttp: {read_tokens: {oncall: {token: poppy}}}");

    browser.open(daemon.url().replace("//", "//oncall:poppy@"));

    browser.awaitTexts(".pill", "current");
        String shown = "return [...document.querySelectorAll('.sync, .pause')].map(b => b.checkVisibility())";
    assertThat(browser.strings(shown)).containsExactly("false", "false");

  }

  @Test
  void theTokenWorksAsTheBrowsersPasswordAndStaysOutOfTheTextToCopy() {
    tables.create("sales/orders");
    token = Optional.of("tulip");
    String url = start(SLOW).url().replace("//", "//oncall:tulip@");

    browser.open(url);
    browser.awaitTexts(".pill", "current");
    browser.find(".pause").click();
    browser.awaitTexts(".pill", "paused");
    browser.find(".name").click();
    browser.awaitOne("#table-queries", "oauth2.token=<token>");
    assertThat(browser.texts("body")).singleElement().asString().doesNotContain("tulip");

    browser.open(url + "/docs");
    awaitSwagger();
  }

  @Test
  void theApisPageWorksWithATrailingSlashAndBehindAProxy() throws IOException {
    Client daemon = start(SLOW);
    try (var proxy = new PageProxy(daemon)) {
      for (String url : List.of(daemon.url() + "/docs/", proxy.url() + "/docs/")) {
        browser.open(url);
        awaitSwagger();
      }
    }
  }

  private static void awaitSwagger() {
    eventually(
        () -> assertThat(browser.texts(".opblock-summary-description")).contains("Sync now"));
  }
}
