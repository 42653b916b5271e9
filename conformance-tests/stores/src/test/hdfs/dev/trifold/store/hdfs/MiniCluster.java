package dev.trifold.store.hdfs;

import dev.trifold.conformance.stores.TestStore;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.store.StoreProvider;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** A name node and a data node on loopback, and a config that also names them {@code lake}. */
final class MiniCluster implements TestStore, AutoCloseable {
  private final MiniDFSCluster cluster;
  private final Path config;
  private final Storage storage;

  MiniCluster(Path folder) throws IOException {
    var server = new Configuration();
    server.set("dfs.ls.limit", "3");
    cluster = new MiniDFSCluster.Builder(server, folder.resolve("data").toFile()).build();
    config = Files.createDirectory(folder.resolve("config"));
    write("core-site.xml", Map.of("fs.defaultFS", "hdfs://lake"));
    write(
        "hdfs-site.xml",
        Map.of(
            "dfs.replication", "1",
            "dfs.nameservices", "lake",
            "dfs.ha.namenodes.lake", "one,two",
            "dfs.namenode.rpc-address.lake.one", address(),
            "dfs.namenode.rpc-address.lake.two", address(),
            "dfs.client.failover.proxy.provider.lake",
                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"));
    storage = provider(environment()).open(Settings.NONE);
  }

  String address() {
    return "127.0.0.1:" + cluster.getNameNodePort();
  }

  DistributedFileSystem asAdministrator() throws IOException {
    return cluster.getFileSystem();
  }

  @Override
  public Map<String, String> environment() {
    return Map.of("HADOOP_CONF_DIR", config.toString());
  }

  @Override
  public StoreProvider provider(Map<String, String> environment) {
    return new HdfsProvider(Environment.of(environment));
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public Location newFolder() {
    return Location.parse("hdfs://" + address() + "/" + UUID.randomUUID());
  }

  @Override
  public void close() {
    cluster.close();
  }

  private void write(String name, Map<String, String> properties) throws IOException {
    var site = new Configuration(false);
    properties.forEach(site::set);
    try (OutputStream out = Files.newOutputStream(config.resolve(name))) {
      site.writeXml(out);
    }
  }
}
