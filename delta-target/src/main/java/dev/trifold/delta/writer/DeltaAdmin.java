package dev.trifold.delta.writer;

import dev.trifold.spi.CopyName;
import dev.trifold.spi.FolderClaim;
import dev.trifold.spi.OldestFile;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Lists, reads back and deletes a Delta target. */
record DeltaAdmin(DeltaHeadReader reader) implements TargetAdmin {
  @Override
  public boolean exists() {
    return reader.exists();
  }

  @Override
  public List<Kept> history() {
    DeltaHead head = reader.read().sound();
    if (head.header().isEmpty()) {
      return List.of();
    }
    CommitHeader.History history = head.header().get().history();
    List<StoredFile> commits =
        head.listed().of(LogContents.Kind.COMMIT).tailMap(history.floor(), true).values().stream()
            .filter(
                commit ->
                    head.listed()
                        .segment(
                            LogContents.Kind.CHECKPOINT,
                            history.start(),
                            LogContents.versionOf(commit))
                        .isPresent())
            .toList();
    Iterator<Optional<CommitHeader>> headers =
        head.folder()
            .context()
            .ioExecutor()
            .ahead(commits, commit -> CommitHeader.read(head.folder(), commit));
    SortedMap<Long, Kept> bySource = new TreeMap<>();
    for (StoredFile commit : commits) {
      long version = LogContents.versionOf(commit);
      headers
          .next()
          .filter(header -> header.withdrawal().isEmpty() && !header.restartsAt(version))
          .ifPresent(
              header ->
                  bySource.put(
                      header.synced().version(),
                      new Kept(header.synced().version(), Long.toString(version))));
    }
    return List.copyOf(bySource.values());
  }

  @Override
  public ReadBack readBack() {
    return DeltaReadBack.of(reader.read().sound());
  }

  /**
   * The log goes from its oldest commit on, so that readers get the rows of one version or an
   * error.
   */
  @Override
  public boolean reset() {
    DeltaHead head = reader.read();
    DeltaFolder folder = head.folder();
    Storage storage = folder.storage();
    List<Location> log =
        head.listed().before(Long.MAX_VALUE).stream().map(StoredFile::location).toList();
    List<Location> own =
        OwnFiles.in(folder, Long.MAX_VALUE).stream().map(StoredFile::location).toList();
    storage.delete(own);
    // The newest files prove to the last that the rest is ours.
    int kept = Math.max(0, log.size() - LogContents.Kind.values().length);
    storage.delete(log.subList(0, kept));
    log.subList(kept, log.size()).stream()
        .sorted(
            Comparator.comparing(file -> file.name().endsWith(LogContents.Kind.COMMIT.suffix())))
        .forEach(file -> storage.delete(List.of(file)));
    storage.delete(
        List.of(
            folder.log().resolve(DeltaFolder.HINT),
            folder.vectors().resolve(OldestFile.NAME),
            folder.place().folder().resolve(TargetPlace.FIRST_SYNC_MARK)));
    Stream.of(folder.copies(), folder.vectors(), folder.log())
        .forEach(empty -> storage.delete(List.of(empty)));
    folder
        .place()
        .claim()
        .ifPresentOrElse(
            FolderClaim::release, () -> storage.delete(List.of(folder.place().folder())));
    return !log.isEmpty() || !own.isEmpty();
  }

  @Override
  public long bytesOfCopies() {
    return OwnFiles.in(reader.read().folder(), Long.MAX_VALUE).stream()
        .filter(file -> CopyName.parse(file.name()).isPresent())
        .mapToLong(StoredFile::bytes)
        .sum();
  }
}
