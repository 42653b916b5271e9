package dev.trifold.hudi;

import dev.trifold.hudi.commit.HeadReader;
import dev.trifold.hudi.commit.TimelineHead;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.TableProperties;
import dev.trifold.hudi.readback.HudiReadBack;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.Optional;

/** Lists, reads back and deletes a Hudi table. */
final class HudiAdmin implements TargetAdmin {
  private final HudiFolder hoodie;

  HudiAdmin(HudiFolder hoodie) {
    this.hoodie = hoodie;
  }

  @Override
  public boolean exists() {
    return !hoodie.listRoot().names().isEmpty();
  }

  @Override
  public Optional<Location> landmark() {
    return Optional.of(hoodie.paths().properties());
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
  public ReadBack readBack() {
    TableProperties.requireServed(hoodie);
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
    String proof = paths.claim(root.newestClaim()).name();
    storage.deleteNamed(paths.root(), name -> HudiPaths.isOursInRoot(name) && !name.equals(proof));
    storage.deleteNamed(paths.root(), proof::equals);
    return !root.names().isEmpty();
  }
}
