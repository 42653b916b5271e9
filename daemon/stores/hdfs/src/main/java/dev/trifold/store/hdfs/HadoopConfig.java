package dev.trifold.store.hdfs;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.TypedText;
import dev.trifold.storage.Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.UserGroupInformation;

/** The user's {@code core-site.xml} and {@code hdfs-site.xml}, and the clients made from them. */
final class HadoopConfig {
  /** Hadoop's own would wait 15 minutes for a host that is down, and 0.4 s in many a close. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "ipc.client.connect.timeout", "5000",
          "ipc.client.connect.max.retries", "2",
          "ipc.client.connect.max.retries.on.timeouts", "2",
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10",
          "dfs.client.block.write.locateFollowingBlock.retries", "11");

  private final Configuration configuration = new Configuration();

  HadoopConfig(Map<String, String> environment) {
    var defaults = new Configuration(false);
    DEFAULTS.forEach(defaults::set);
    Optional<Path> folder = folderIn(environment);
    try {
      var asXml = new ByteArrayOutputStream();
      defaults.writeXml(asXml);
      // As a resource, so that the user's files win over it.
      configuration.addResource(new ByteArrayInputStream(asXml.toByteArray()), "Trifold");
      for (String name : List.of("core-site.xml", "hdfs-site.xml")) {
        Optional<Path> file = folder.map(found -> found.resolve(name)).filter(Files::exists);
        if (file.isPresent()) {
          configuration.addResource(file.get().toUri().toURL());
        }
      }
      // Files are parsed on first use.
      configuration.size();
    } catch (IOException | RuntimeException e) {
      throw TrifoldException.usage(
          ErrorCode.BAD_CONFIG,
          "The Hadoop config" + folder.map(found -> " in " + found).orElse("") + " cannot be read.",
          "Check that core-site.xml and hdfs-site.xml are readable, and well-formed XML.");
    }
  }

  String defaultNameNode() {
    String root = configuration.getTrimmed("fs.defaultFS", "");
    if (!root.startsWith("hdfs://") || Location.parse(root).authority().isEmpty()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          "An hdfs location names no host, and Hadoop's fs.defaultFS names none either.",
          "Write it like hdfs://namenode:8020/orders, or set HADOOP_CONF_DIR.");
    }
    return Location.parse(root).authority();
  }

  /** The caller closes it. It is not from Hadoop's cache, which a whole JVM shares. */
  DistributedFileSystem connect(String nameNode) throws IOException {
    // This setting is the JVM's, and a program that embeds Trifold may have logged in already.
    if (!"simple"
            .equalsIgnoreCase(configuration.getTrimmed("hadoop.security.authentication", "simple"))
        && !UserGroupInformation.isSecurityEnabled()) {
      UserGroupInformation.setConfiguration(configuration);
    }
    var client = new DistributedFileSystem();
    client.initialize(
        URI.create("hdfs://" + (nameNode.isEmpty() ? defaultNameNode() : nameNode)), configuration);
    return client;
  }

  private static Optional<Path> folderIn(Map<String, String> environment) {
    Optional<Path> named =
        TypedText.text(Optional.ofNullable(environment.get("HADOOP_CONF_DIR"))).map(Path::of);
    if (named.isPresent() && !Files.isDirectory(named.get())) {
      throw TrifoldException.usage(
          ErrorCode.BAD_CONFIG,
          "HADOOP_CONF_DIR names " + named.get() + ", which is not a folder.",
          "Name the folder that holds core-site.xml.");
    }
    return named.or(
        () ->
            TypedText.text(Optional.ofNullable(environment.get("HADOOP_HOME")))
                .map(home -> Path.of(home, "etc", "hadoop")));
  }
}
