package dev.trifold.server.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.trifold.config.KafkaSettings;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Sends Trifold's own message, keyed so that it reaches the daemon that polls the table. */
public final class Notifier {
  private Notifier() {}

  /** Returns once a broker has the messages. */
  public static void send(KafkaSettings settings, List<Location> tables) {
    Map<String, Object> properties = ClientProperties.of(settings);
    properties.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, "15000");
    properties.putIfAbsent(ProducerConfig.LINGER_MS_CONFIG, "0");

    // A repeated message does no harm, and idempotence would cost a round trip and a permission.
    properties.putIfAbsent(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "false");
    try (var producer =
        new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (Location table : tables) {
        String json =
            JsonNodeFactory.instance.objectNode().put("table", table.display()).toString();
        String topic = settings.topics().get(0);
        producer
            .send(new ProducerRecord<>(topic, PartitionShare.keyOf(table), json.getBytes(UTF_8)))
            .get();
      }
    } catch (KafkaException | ExecutionException e) {
      throw KafkaErrors.of(e, settings);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw KafkaErrors.of(e, settings);
    }
  }
}
