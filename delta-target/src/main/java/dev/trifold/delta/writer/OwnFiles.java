package dev.trifold.delta.writer;

import dev.trifold.error.TrifoldException;
import dev.trifold.spi.CopyName;
import dev.trifold.spi.OldestFile;
import dev.trifold.spi.SelfChecking;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The copies and deletion vectors of a Delta target. */
final class OwnFiles {
  private OwnFiles() {}

  /** Those that were written for a version up to this one. A later one may be about to be named. */
  static List<StoredFile> in(DeltaFolder folder, long upTo) {
    List<StoredFile> files = new ArrayList<>();
    boolean hasCopies = false;
    for (StoredFile file : folder.storage().list(folder.vectors(), "")) {
      hasCopies |= file.location().equals(folder.copies());
      if (VectorFiles.versionOf(file.name()).stream().anyMatch(version -> version <= upTo)) {
        files.add(file);
      }
    }
    if (hasCopies) {
      folder.storage().list(folder.copies(), "").stream()
          .filter(
              file ->
                  CopyName.parse(file.name()).filter(name -> name.generation() <= upTo).isPresent())
          .forEach(files::add);
    }
    return files;
  }

  /**
   * Carries out {@link SelfChecking#checkFiles}. The log's own files were looked for when it was
   * read.
   */
  static SelfChecking.Intact check(TargetLog log, boolean thorough) {
    DeltaHead head = log.listed();
    DeltaFolder folder = head.folder();
    if (log.header().history().erased()) {
      throw TrifoldException.damagedTarget("The Delta target's files were erased.", null);
    }
    return new OldestFile(folder.storage(), folder.root(), folder.vectors())
        .check(
            log.header().contents().ownFiles(),
            thorough,
            folder.context().thresholds(),
            () -> {
              List<StoredFile> needed =
                  new ArrayList<>(head.segment(LogContents.Kind.CHECKPOINT, head.version()));
              needed.addAll(head.segment(LogContents.Kind.INDEX, head.version()));
              if (log.header().contents().ownFiles() > 0) {
                needed.addAll(ofLiveFiles(log));
              }
              return new SelfChecking.Intact(
                  needed.stream()
                      .min(Comparator.comparing(StoredFile::modified))
                      .map(StoredFile::location),
                  List.of());
            });
  }

  private static List<StoredFile> ofLiveFiles(TargetLog log) {
    DeltaFolder folder = log.head().folder();
    Map<Location, StoredFile> stored =
        in(folder, Long.MAX_VALUE).stream()
            .collect(Collectors.toMap(StoredFile::location, file -> file));
    return log.files()
        .all()
        .flatMap(file -> file.ownFiles(folder))
        .distinct()
        .map(
            file ->
                Optional.ofNullable(stored.get(file))
                    .orElseThrow(
                        () -> {
                          log.confirm();
                          return TrifoldException.damagedTarget(
                              "The Delta target's file " + file.display() + " is missing.", null);
                        }))
        .toList();
  }
}
