package dev.trifold.store.hdfs;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Plugin;
import dev.trifold.settings.Section;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.store.StoreProvider;
import java.util.List;

/** HDFS, with the config and the user that Hadoop's own tools would take. */
public final class HdfsProvider implements StoreProvider {
  /** How the Java API finds it. */
  public static final class Factory implements Plugin {
    @Override
    public Section create(Environment environment, List<String> targets) {
      return new HdfsProvider(environment);
    }
  }

  private final Environment environment;

  public HdfsProvider(Environment environment) {
    this.environment = environment;
  }

  @Override
  public String name() {
    return "hdfs";
  }

  @Override
  public String scheme() {
    return "hdfs";
  }

  @Override
  public void checkLocation(Location location) {
    if (!location.authority().matches("([\\w.-]+(:[0-9]{1,5})?)?")) {
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          "An hdfs location has no valid host and port.",
          "Write it like hdfs://namenode:8020/orders, with no user in it.");
    }
  }

  /** A reader's default file system may be another, so the name node is always spelled out. */
  @Override
  public Location complete(Location typed) {
    return typed.authority().isEmpty()
        ? new Location(
            "hdfs", new HadoopConfig(environment.variables()).defaultNameNode(), typed.path())
        : typed;
  }

  @Override
  public boolean chargesForRequests() {
    return false;
  }

  @Override
  public Storage open(Settings settings) {
    return new HdfsStorage(new HadoopConfig(environment.variables()));
  }
}
