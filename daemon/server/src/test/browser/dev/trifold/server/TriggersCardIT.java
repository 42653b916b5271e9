package dev.trifold.server;

import org.junit.jupiter.api.Test;

class TriggersCardIT extends BrowserFixture {
  @Test
  void showsTheQueueAndItsOutage() {
    tables.create("sales/orders");
    try (var queue = new FakeQueue()) {
      queue.send("{\"table\":\"s3://lake/sales/orders\"}");
      browser.open(start(SLOW + "\nsqs: {queue: '" + queue.url() + "'}").url());
      browser.awaitOne("#triggers", "SQS and polling", "The queue commits", "1 accepted");
 browser.awaitOne("#requests", "GET or HEAD", "LIST", "PUT");

      queue.refuse("ReceiveMessage", 403, "AccessDenied");

      browser.awaitOne("#triggers", "Polling only", "SQS is not connected.");
      browser.awaitOne("#notices", "sqs:ReceiveMessage");
    }
  }
}
