package dev.trifold.server;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import javax.security.auth.callback.Callback;
import javax.security.auth.login.AppConfigurationEntry;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallback;
import org.apache.kafka.common.security.oauthbearer.internals.secured.BasicOAuthBearerToken;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A real Kafka broker in this JVM, on loopback, with a plain listener and a SASL one. */
public final class Broker {
  static final String PASSWORD = "tulip-7";
  static final String SIGNATURE = "c2lnbmVk";

  private final Properties properties = new Properties();
  private final String plain;
  private final String sasl;
  private KafkaRaftServer server;

  Broker(Path folder) throws Exception {
    String controller;
    try (ServerSocket a = freePort();
        ServerSocket b = freePort();
        ServerSocket c = freePort()) {
      plain = "127.0.0.1:" + a.getLocalPort();
      sasl = "127.0.0.1:" + b.getLocalPort();
      controller = "127.0.0.1:" + c.getLocalPort();
    }
    properties.load(
        new StringReader(
            """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://%s,SASL_PLAINTEXT://%s,CONTROLLER://%s
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@%3$s
            listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
            sasl.enabled.mechanisms=PLAIN,OAUTHBEARER
            listener.name.sasl_plaintext.oauthbearer.sasl.jaas.config=\
            org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";
            listener.name.sasl_plaintext.oauthbearer.sasl.server.callback.handler.class=dev.trifold.server.Broker$TokenCheck
            listener.name.sasl_plaintext.plain.sasl.jaas.config=\
            org.apache.kafka.common.security.plain.PlainLoginModule required user_trifold="%s";
            auto.create.topics.enable=false
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            group.initial.rebalance.delay.ms=0
            group.min.session.timeout.ms=1000
            log.cleaner.dedupe.buffer.size=2097152
            """
                .formatted(plain, sasl, controller, PASSWORD)));
    properties.put("log.dirs", folder.toString());
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setNodeId(1)
        .setClusterId(Uuid.randomUuid().toString())
        .addDirectory(folder.toString())
        .setMetadataLogDirectory(folder.toString())
        .setControllerListenerName("CONTROLLER")
        .run();
    start();
  }

  String address() {
    return plain;
  }

  String saslAddress() {
    return sasl;
  }

  void start() {
    server = new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
    server.startup();
  }

  void stop() {
    server.shutdown();
    server.awaitShutdown();
  }

  void createTopic(String name, int partitions) throws Exception {
    try (Admin admin = Admin.create(client())) {
      admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
    }
  }

  /** The sum of the offsets that a group has committed. */
  long committed(String group) throws Exception {
    try (Admin admin = Admin.create(client())) {
      return admin
          .listConsumerGroupOffsets(group)
          .partitionsToOffsetAndMetadata()
          .get()
          .values()
          .stream()
          .mapToLong(OffsetAndMetadata::offset)
          .sum();
    }
  }

  /** Sends the values in order to one partition. */
  void send(String topic, int partition, String... values) throws Exception {
    try (var producer =
        new KafkaProducer<>(client(), new StringSerializer(), new StringSerializer())) {
      for (String value : values) {
        producer.send(new ProducerRecord<>(topic, partition, null, value)).get();
      }
    }
  }

  private Map<String, Object> client() {
    return Map.of("bootstrap.servers", plain);
  }

  private static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  /** Takes the tokens that end in {@link #SIGNATURE}. */
  public static final class TokenCheck implements AuthenticateCallbackHandler {
    @Override
    public void configure(
        Map<String, ?> settings, String mechanism, List<AppConfigurationEntry> entries) {}

    @Override
    public void handle(Callback[] callbacks) {
      if (callbacks[0] instanceof OAuthBearerValidatorCallback check
          && check.tokenValue().endsWith(SIGNATURE)) {
        check.token(
            new BasicOAuthBearerToken(
                check.tokenValue(),
                Set.of(),
                System.currentTimeMillis() + 3_600_000,
                "trifold",
                0L));
      }
    }

    @Override
    public void close() {}
  }
}
