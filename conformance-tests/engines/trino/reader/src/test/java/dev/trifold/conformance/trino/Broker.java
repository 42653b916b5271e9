package dev.trifold.conformance.trino;

import dev.trifold.testing.Launcher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Starts a Kafka broker of one node on loopback. */
final class Broker {
  private Broker() {}

  static void start(Launcher launcher, int port) throws Exception {
    Path config = Files.createDirectories(Modules.FOLDER).resolve("kafka.properties");
    Files.writeString(
        config,
        """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@127.0.0.1:%<d
        log.dirs=kafka-data
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        group.initial.rebalance.delay.ms=0
        log.cleaner.dedupe.buffer.size=2097152
        """
            .formatted(port, Launcher.freePort()));
    String classPath = Modules.classPath("conformance-tests/engines/trino/broker");
    launcher
        .java(
            List.of("-cp", classPath, "kafka.tools.StorageTool"),
            "format",
            "--cluster-id",
            "trifold-test-cluster-0",
            "--config",
            config.toString())
        .awaitSuccess();
    launcher.java(List.of("-Xmx512m", "-cp", classPath, "kafka.Kafka"), config.toString());
  }
}
