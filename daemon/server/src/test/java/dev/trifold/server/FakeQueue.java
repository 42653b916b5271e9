package dev.trifold.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.server.FakeService.Answer;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import software.amazon.awssdk.utils.BinaryUtils;
import software.amazon.awssdk.utils.Md5Utils;

/** An SQS queue whose calls can be refused. It cuts long polls short, and repeats no message. */
final class FakeQueue implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final BlockingQueue<String> waiting = new LinkedBlockingQueue<>();
  private final Set<String> undeleted = ConcurrentHashMap.newKeySet();
  private final Map<String, Answer> refusals = new ConcurrentHashMap<>();
  private final FakeService service = new FakeService(this::answer);

  String url() {
    return service.url() + "/123456789012/commits";
  }

  void send(String body) {
    waiting.add(body);
  }

  /** How many messages were received and not deleted. */
  int inFlight() {
    return undeleted.size();
  }

  void refuse(String operation, int status, String code) {
    refusals.put("AmazonSQS." + operation, error(status, code));
  }

  void tick() {
    refusals.clear();
  }

  @Override
  public void close() {
    service.close();
  }

  private Answer answer(String operation, String body) throws IOException, InterruptedException {
    JsonNode request = JSON.readTree(body);
    if (!request.path("QueueUrl").asText().equals(url())) {
      return error(400, "QueueDoesNotExist");
    }
    Answer refusal = refusals.get(operation);
    if (refusal != null) {
      return refusal;
    }
    ObjectNode reply = JSON.createObjectNode();
    if (operation.equals("AmazonSQS.DeleteMessageBatch")) {
      request
          .get("Entries")
          .forEach(entry -> undeleted.remove(entry.get("ReceiptHandle").asText()));
    } else if (operation.equals("AmazonSQS.ReceiveMessage")) {
      String message = waiting.poll(50, TimeUnit.MILLISECONDS);
      if (message != null) {
        String receipt = UUID.randomUUID().toString();
        undeleted.add(receipt);
        reply
            .putArray("Messages")
            .addObject()
            .put("MessageId", UUID.randomUUID().toString())
            .put("ReceiptHandle", receipt)
            .put("MD5OfBody", BinaryUtils.toHex(Md5Utils.computeMD5Hash(message.getBytes(UTF_8))))
            .put("Body", message);
      }
    } else {
      return error(400, "InvalidAction");
    }
    return new Answer(200, reply.toString());
  }

  private static Answer error(int status, String code) {
    return new Answer(status, "{\"__type\":\"com.amazonaws.sqs#" + code + "\"}");
  }
}
