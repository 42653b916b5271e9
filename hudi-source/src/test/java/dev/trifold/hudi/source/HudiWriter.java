package dev.trifold.hudi.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;

/** Writes a copy-on-write table of version 6, whose one column is {@code id}. */
public final class HudiWriter {
  private static final String SCHEMA =
      """
      {"type": "record", "name": "row", "fields": [{"name": "id", "type": ["null", "long"], "default": null}]}""";
  private static final AtomicLong INSTANTS = new AtomicLong(20260101000000000L);

  private final Storage storage;
  private final Location table;

  private HudiWriter(Storage storage, Location table) {
    this.storage = storage;
    this.table = table;
  }

  public static HudiWriter create(Storage storage, Location table) {
    storage.write(
        table.resolve(".hoodie/hoodie.properties"),
        """
        hoodie.table.name=orders
        hoodie.table.type=COPY_ON_WRITE
        hoodie.table.version=6
        hoodie.timeline.layout.version=1
        hoodie.table.create.schema=%s
        """
            .formatted(SCHEMA)
            .getBytes(UTF_8));
    storage.write(table.resolve(".hoodie_partition_metadata"), new byte[0]);
    return new HudiWriter(storage, table);
  }

  /** Starts a file group with each content. */
  public List<Location> append(List<byte[]> contents) {
    long instant = INSTANTS.incrementAndGet();
    var commit = new HoodieCommitMetadata();
    List<Location> files = new ArrayList<>();
    for (byte[] content : contents) {
      files.add(
          write(commit, instant, UUID.randomUUID() + "-0", HoodieWriteStat.NULL_COMMIT, content));
    }
    complete(instant + ".commit", commit);
    return files;
  }

  /** Gives the file's group a new version. */
  public Location update(Location file, byte[] content) {
    long instant = INSTANTS.incrementAndGet();
    var commit = new HoodieCommitMetadata();
    Location next =
        write(
            commit,
            instant,
            FSUtils.getFileId(file.name()),
            FSUtils.getCommitTime(file.name()),
            content);
    complete(instant + ".commit", commit);
    return next;
  }

  public void remove(Location file) {
    var commit = new HoodieReplaceCommitMetadata();
    commit.addReplaceFileId("", FSUtils.getFileId(file.name()));
    complete(INSTANTS.incrementAndGet() + ".replacecommit", commit);
  }

  /** Leaves a file behind, as a writer does that dies. */
  public void abandon(byte[] content) {
    long instant = INSTANTS.incrementAndGet();
    storage.write(table.resolve(".hoodie/" + instant + ".commit.requested"), new byte[0]);
    write(
        new HoodieCommitMetadata(),
        instant,
        UUID.randomUUID() + "-0",
        HoodieWriteStat.NULL_COMMIT,
        content);
  }

  private Location write(
      HoodieCommitMetadata commit, long instant, String group, String before, byte[] content) {
    var stat = new HoodieWriteStat();
    stat.setFileId(group);
    stat.setPath(group + "_0-0-0_" + instant + ".parquet");
    stat.setPrevCommit(before);
    stat.setFileSizeInBytes(content.length);
    commit.addWriteStat("", stat);
    storage.write(table.resolve(stat.getPath()), content);
    return table.resolve(stat.getPath());
  }

  private void complete(String name, HoodieCommitMetadata commit) {
    commit.addMetadata(HoodieCommitMetadata.SCHEMA_KEY, SCHEMA);
    try {
      storage.write(table.resolve(".hoodie/" + name), commit.toJsonString().getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
