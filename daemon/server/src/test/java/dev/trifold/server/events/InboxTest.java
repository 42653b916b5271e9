package dev.trifold.server.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.job.Jobs;
import dev.trifold.server.events.Inbox.Outcome;
import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.store.azure.AzureProvider;
import dev.trifold.testing.FakeClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which table an event marks, by how the config spells it. */
class InboxTest {
  private static final String COMMIT = "/_delta_log/00000000000000000007.json";
  private static final String ORDERS = "abfss://lake@shop.dfs.core.windows.net/sales/new orders";
  private static final String ORDERS_URL =
      "https://shop.dfs.core.windows.net/lake/sales/new orders";
  private static final String GCS_EVENT =
      "{\"kind\":\"storage#object\",\"bucket\":\"lake\",\"name\":\"orders" + COMMIT + "\"}";

  private final List<String> marked = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(strings = {"gs://lake/orders", "s3://lake/orders"})
  void aGoogleEventMarksTheTableThatTheDaemonHas(String table) {
    assertThat(deliver(GCS_EVENT, table)).isEqualTo(Outcome.ACCEPTED);
    assertThat(marked).containsExactly(table + " 7");
  }

  @Test
  void anS3EventNamesNoTableOfAnotherCloud() {
    String event =
        """
        {"eventName":"ObjectCreated:Put","s3":{"bucket":{"name":"lake"},"object":{"key":"orders%s"}}}"""
            .formatted(COMMIT);

    assertThat(deliver(event, "gs://lake/orders")).isEqualTo(Outcome.OUTSIDE);
    assertThat(deliver(event, "az://lake/orders")).isEqualTo(Outcome.OUTSIDE);
    assertThat(deliver(event, "s3://lake/orders")).isEqualTo(Outcome.ACCEPTED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ORDERS,
        "abfs://lake@shop.dfs.core.windows.net/sales/new orders",
        "abfss://lake@shop.blob.core.windows.net/sales/new orders",
        "wasbs://lake@shop.blob.core.windows.net/sales/new orders",
        "wasb://lake@shop.blob.core.windows.net/sales/new orders",
        "az://lake/sales/new orders"
      })
  void everyAzureEventMarksTheTableHoweverItIsSpelled(String typed) {
    String table =
        new AzureProvider(Environment.of(Map.of("AZURE_STORAGE_ACCOUNT", "shop")))
            .complete(Location.parse(typed))
            .toString();
    for (String host : List.of(".dfs.", ".blob.")) {
      for (String space : List.of(" ", "%20")) {
        String url = ORDERS_URL.replace(".dfs.", host).replace(" ", space) + COMMIT;
        for (String event :
            List.of(
                eventGrid("BlobCreated", created("PutBlob", url)),
                eventGrid("BlobRenamed", renamed(url + ".tmp", url)),
                cloudEvent("BlobCreated", created("FlushWithClose", url)),
                cloudEvent("BlobRenamed", renamed(url + ".tmp", url)),
                "{\"table\":\"" + ORDERS + "\",\"version\":7}")) {
          assertThat(deliver(event, table)).as(event).isEqualTo(Outcome.ACCEPTED);
          assertThat(marked).containsExactly(table + " 7");
        }
      }
    }
  }

  @Test
  void anAzureEventKeepsItsAccountContainerAndCloud() {
    for (String[] other :
        new String[][] {{"shop", "bank"}, {"lake", "pond"}, {"windows.net", "chinacloudapi.cn"}}) {
      String url = ORDERS_URL.replace(other[0], other[1]) + COMMIT;
      String event = eventGrid("BlobCreated", created("PutBlob", url));

      assertThat(deliver(event, ORDERS)).isEqualTo(Outcome.OUTSIDE);
      assertThat(deliver(event, ORDERS.replace(other[0], other[1]))).isEqualTo(Outcome.ACCEPTED);
    }
  }

  @Test
  void anAzureEventOfNoFinishedCommitIsSkipped() {
    String url = ORDERS_URL + COMMIT;
    for (String event :
        List.of(
            eventGrid("BlobCreated", created("CreateFile", url)),
            eventGrid("BlobCreated", created("PutBlob", ORDERS_URL + "/part-0.parquet")),
            eventGrid("BlobRenamed", renamed(url, url + ".old")),
            cloudEvent("BlobDeleted", created("DeleteBlob", url)),
            "[{\"eventType\":\"Microsoft.EventGrid.SubscriptionValidationEvent\",\"data\":{}}]")) {
      assertThat(deliver(event, ORDERS)).as(event).isEqualTo(Outcome.SKIPPED);
    }
  }

  @Test
  void anAzureEventWithoutABlobIsMalformed() {
    assertThat(deliver(eventGrid("BlobCreated", "{}"), ORDERS)).isEqualTo(Outcome.MALFORMED);
    assertThat(deliver(cloudEvent("BlobCreated", created("PutBlob", "lake" + COMMIT)), ORDERS))
        .isEqualTo(Outcome.MALFORMED);
  }

  /** To a daemon that has only this table. */
  private Outcome deliver(String message, String table) {
    marked.clear();
    var inbox =
        new Inbox(
            (named, version) ->
                named.equals(Location.parse(table))
                    && marked.add(named + " " + version.orElseThrow()),
            (named, format) -> format.equals("delta"),
            Jobs.PLUGINS.sources(),
            new FakeClock());
    inbox.receive(message.getBytes(UTF_8), header -> "", () -> "of this test");
    return Stream.of(Outcome.values()).filter(o -> inbox.count(o) == 1).findFirst().orElseThrow();
  }

  private static String eventGrid(String type, String data) {
    return "[{\"topic\":\"t\",\"eventType\":\"Microsoft.Storage.%s\",\"data\":%s}]"
        .formatted(type, data);
  }

  private static String cloudEvent(String type, String data) {
    return "{\"specversion\":\"1.0\",\"type\":\"Microsoft.Storage.%s\",\"data\":%s}"
        .formatted(type, data);
  }

  private static String created(String api, String url) {
    return "{\"api\":\"%s\",\"url\":\"%s\"}".formatted(api, url);
  }

  private static String renamed(String from, String to) {
    return "{\"api\":\"RenameFile\",\"sourceUrl\":\"%s\",\"destinationUrl\":\"%s\"}"
        .formatted(from, to);
  }
}
