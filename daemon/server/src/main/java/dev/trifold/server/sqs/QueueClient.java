package dev.trifold.server.sqs;

import dev.trifold.aws.AwsCall;
import dev.trifold.aws.AwsKeys;
import dev.trifold.aws.AwsSession;
import dev.trifold.config.SqsSettings;
import dev.trifold.error.ErrorCode;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;

/** The two calls to a queue, and the meaning of their errors. */
final class QueueClient implements AutoCloseable {
  /** The longest that SQS lets a call wait for a message. */
  static final Duration MAX_WAIT = Duration.ofSeconds(20);

  private static final int MAX_BATCH = 10;
  private static final int ATTEMPTS = 2;

  /** One delivery of a message. */
  record Delivery(String id, String body, String receipt) {}

  private final String url;
  private final AwsSession session;
  private final SqsClient client;

  /** Takes the role from the settings, and also the region if the queue's URL names none. */
  QueueClient(SqsSettings queue, Settings aws) {
    Optional<String> endpoint = AwsSession.endpoint("SQS", queue.endpoint());
    Region region =
        AwsSession.region(queue.region().or(() -> aws.get(AwsKeys.REGION)), endpoint.isEmpty())
            .orElse(Region.US_EAST_1);
    url = queue.queueUrl();
    session =
        new AwsSession(
            region,
            Environment.ofProcess(),
            TypedText.text(aws.get(AwsKeys.ROLE_ARN)),
            MAX_WAIT.plusSeconds(10));
    client = session.open(SqsClient.builder(), endpoint, ATTEMPTS);
  }

  List<Delivery> receive(Duration wait) {
    var call = new AwsCall("SQS", "read the queue " + url, "sqs:ReceiveMessage");
    ReceiveMessageRequest request =
        ReceiveMessageRequest.builder()
            .queueUrl(url)
            .maxNumberOfMessages(MAX_BATCH)
            .waitTimeSeconds((int) wait.toSeconds())
            .build();
    try {
      return client.receiveMessage(request).messages().stream()
          .map(sent -> new Delivery(sent.messageId(), sent.body(), sent.receiptHandle()))
          .toList();
    } catch (QueueDoesNotExistException e) {
      throw call.failed(ErrorCode.SQS_ERROR, "it does not exist", "Create it, or correct its URL.");
    } catch (SdkException e) {
      throw call.explain(e);
    }
  }

  /** Takes what one {@link #receive} gave. */
  void delete(List<Delivery> batch) {
    var call = new AwsCall("SQS", "delete messages from " + url, "sqs:DeleteMessage");
    List<DeleteMessageBatchRequestEntry> entries =
        IntStream.range(0, batch.size())
            .mapToObj(
                i ->
                    DeleteMessageBatchRequestEntry.builder()
                        .id(Integer.toString(i))
                        .receiptHandle(batch.get(i).receipt())
                        .build())
            .toList();
    List<BatchResultErrorEntry> failed;
    try {
      failed = client.deleteMessageBatch(delete -> delete.queueUrl(url).entries(entries)).failed();
    } catch (SdkException e) {
      throw call.explain(e);
    }
    if (!failed.isEmpty()) {
      throw call.failed(
          ErrorCode.SQS_ERROR,
          "SQS answered " + failed.get(0).code(),
          "If this lasts, check the queue's policy and its visibility timeout.");
    }
  }

  /** Also ends a call that waits. */
  @Override
  public void close() {
    session.close();
  }
}
