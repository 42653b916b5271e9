package dev.trifold.hudi;

import dev.trifold.hudi.commitlog.CommitLog;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.Instants;
import dev.trifold.hudi.mirror.CopyFolders;
import dev.trifold.hudi.mirror.CopyIndex;
import dev.trifold.hudi.mirror.MirrorHeadReader;
import dev.trifold.hudi.readback.MirrorReadBack;
import dev.trifold.spi.FolderClaim;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.TargetAdmin.Kept;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.Optional;

/** Lists, reads back and deletes a Hudi mirror. */
final class MirrorAdmin extends HudiFolderAdmin {

  private final TargetPlace place;
  private final MirrorHeadReader reader;

  MirrorAdmin(HudiFolder hoodie, TargetPlace place) {
    super(hoodie);
    this.place = place;
    this.reader = new MirrorHeadReader(hoodie, place.claim());
  }

  @Override
  public List<Kept> history() {
    return reader.visible(reader.read().sound()).stream()
        .flatMap(step -> step.kept().stream())
        .map(commit -> new Kept(commit.version(), commit.instant()))
        .toList();
  }

  @Override
  ReadBack readServed() {
    return MirrorReadBack.read(hoodie, place, Optional.empty());
  }

  @Override
  public long bytesOfCopies() {
    return new CopyFolders(hoodie).bytesOfCopies();
  }

  @Override
  public boolean reset() {
    place.claim().ifPresent(FolderClaim::check);
    HudiFolder.Listing root = hoodie.listRoot();
    boolean existed = reader.requireOurs(root);
    Storage storage = hoodie.storage();
    // The newest step stays to the last as proof that the rest is ours. It is emptied, so that
    // no sync builds on what a cut-short reset leaves. Readers lose the table before any copy.
    Location proof = hoodie.paths().claim(Math.max(1, root.newestClaim()));
    if (existed) {
      storage.write(proof, new byte[0]);
      storage.delete(List.of(hoodie.paths().properties()));
      new CopyFolders(hoodie).deleteAll();
    }
    storage.deleteNamed(CopyIndex.folderOf(hoodie), name -> !Instants.leading(name).isEmpty());
    new CommitLog(hoodie).deleteAll(proof);
    place
        .claim()
        .ifPresentOrElse(FolderClaim::release, () -> storage.delete(List.of(place.folder())));
    return existed;
  }
}
