package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** A table's own page, and the text that it gives to query the table. */
class TablePageIT extends BrowserFixture {
  @Test
  void aTablesLinkOpensItAloneAndBackReturnsToTheSameRow() {
    List.of("sales/orders", "sales/returns").forEach(tables::create);
    Client daemon = start(SLOW);
    browser.open(daemon.url());

    browser.find(row(daemon, "sales.returns") + " .name").sendKeys(Keys.ENTER);
    browser.awaitTexts(".name", "sales.returns");
    String link = browser.url();
    browser.back();
    eventually(() -> assertThat(browser.texts(".name")).hasSize(2));
    assertThat(browser.focused().getText()).isEqualTo("sales.returns");

    browser.open(link);
    browser.awaitTexts(".name", "sales.returns");
    browser.open(daemon.url() + "/#table=sales.orders");
    browser.awaitTexts(".name", "sales.orders");
    browser.open(daemon.url() + "/#table=sales.unknown");
    browser.awaitOne(".problem", "no_such_table");
  }

  @Test
  void theTextToCopyReachesTheClipboard() {
    tables.create("sales/orders");
    browser.open(start(SLOW).url() + "/#table=sales.orders");
    browser.awaitTexts(".pill", "current");

    browser.find("[aria-label='Copy Spark SQL']").click();
    eventually(() -> assertThat(browser.texts(".copied")).contains("Copied"));
    browser.find("#table-view .back a").click();
    browser.find("#filter").sendKeys(Keys.chord(Keys.SHIFT, Keys.INSERT));

    assertThat(browser.find("#filter").getDomProperty("value"))
        .isEqualTo("SELECT * FROM trifold.`sales`.`orders` LIMIT 10;");
  }

  @Test
  void eachLanguageQuotesANameByItsOwnRules() {
    tables.create("odd/a\"b`c';\\${d}\ne");
    browser.open(start(SLOW).url());
    browser.awaitTexts(".pill", "current");
    browser.find(".name").click();

    browser.awaitOne(
        "#table-queries",
        "SELECT * FROM trifold.\"odd\".\"a\"\"b`c';\\${d}\ne\" LIMIT 10;",
        "spark.conf.set(\"spark.sql.variable.substitute\", \"false\")",
        "spark.table(\"trifold.`odd`.`a\\\"b``c';\\\\${d}\\ne`\")",
        "load_table((\"odd\", \"a\\\"b`c';\\\\${d}\\ne\"))");
  }

  @Test
  void aTableThatLostItsNameOffersNoQueryThatCouldReadAnother() {
    List.of("bronze/crm/customers", "silver/crm/customers").forEach(tables::create);
    Client daemon = start(SLOW);
    JsonNode loser =
        daemon.tables().stream().filter(t -> t.hasNonNull("name_clash")).findFirst().orElseThrow();

    browser.open(daemon.url() + "/#table=" + loser.get("id").asText());

    browser.awaitOne("#table-queries", "does not serve this table under its name");
    assertThat(browser.texts("pre")).allMatch(text -> text.contains(loser.get("path").asText()));
  }

  @Test
  void aRefusedTableWarnsThatQueriesReadAnOlderVersion() {
    tables.create("sales/returns");
    Client daemon = start("defaults: {poll: 20ms, to: [hudi]}\nprefixes: [s3://lake]");
    daemon.awaitVersion("sales.returns", 0);
    tables.append("sales/returns");
    tables.appendAndDeleteWithAVector("sales/returns");

    browser.open(daemon.url() + "/#table=sales.returns");

    browser.awaitOne("#table-queries", "but Delta is at 3", ".load(\"s3://lake/sales/returns\")");
  }

  @Test
  void aMirrorShowsItsProgressAndThenHowToReadIt() {
    tables.create("sales/orders");
    tables.append("sales/orders");
    CountDownLatch release = bucket.holdCopies();
    Client daemon = start("defaults: {to: [hudi, hudi-mirror]}\nprefixes: [s3://lake]");
    browser.open(daemon.url() + "/#table=sales.orders");
    browser.awaitOne("#table-view .hudi", "mirror: no", "copying, 0 bytes of");

    release.countDown();
    browser.awaitOne("#table-view .hudi", "mirror: v1");
    browser.awaitOne("#table-queries", ".load(\"s3://lake/sales/orders/_hudi\")");
  }

  @Test
  void theCatalogsLinkGivesTheAddressByWhichThePageWasReached() throws IOException {
    try (var proxy = new PageProxy(start(SLOW))) {
      browser.open(proxy.url() + "/");

      browser.find("nav a[href='#catalog']").click();

      browser.awaitOne("#catalog-queries", "rest-catalog.uri=" + proxy.url() + "/iceberg");
      assertThat(browser.texts("pre")).noneMatch(text -> text.contains("token"));
    }
  }
}
