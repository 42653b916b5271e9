package dev.trifold.hudi;

import dev.trifold.hudi.commitlog.CommitLog;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.inplace.HeadReader;
import dev.trifold.hudi.inplace.TimelineHead;
import dev.trifold.hudi.readback.HudiReadBack;
import dev.trifold.spi.ReadBack;
import dev.trifold.storage.Storage;
import java.util.List;

/** Lists, reads back and deletes a Hudi table. */
final class HudiAdmin extends HudiFolderAdmin {

  HudiAdmin(HudiFolder hoodie) {
    super(hoodie);
  }

  @Override
  public List<Kept> history() {
    TimelineHead head = new HeadReader(hoodie).read(TimelineHead.NONE).sound();
    return head.commits().stream()
        .filter(commit -> commit.instant().compareTo(head.step().orElseThrow().floor()) >= 0)
        .map(commit -> new Kept(commit.version(), commit.instant()))
        .toList();
  }

  @Override
  ReadBack readServed() {
    return HudiReadBack.read(hoodie);
  }

  @Override
  public boolean reset() {
    HudiPaths paths = hoodie.paths();
    HudiFolder.Listing root = hoodie.listRoot();
    if (!new HeadReader(hoodie).isOurs(root)) {
      throw HudiErrors.foreignTable(paths);
    }
    // Readers lose the table before any of its files, and the claims stay to the last as proof
    // that the rest is ours.
    Storage storage = hoodie.storage();
    storage.delete(List.of(paths.properties()));
    storage.deleteNamed(paths.files(), HudiPaths::isOursInFiles);
    storage.deleteNamed(paths.metadataTimeline(), HudiPaths::isOursInMetadataTimeline);
    storage.delete(List.of(paths.metadata()));
    new CommitLog(hoodie).deleteAll(paths.claim(root.newestClaim()));
    return !root.names().isEmpty();
  }
}
