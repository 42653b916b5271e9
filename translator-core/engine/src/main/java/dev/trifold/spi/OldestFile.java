package dev.trifold.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Remembers the oldest file that a large target needs. While that one is there, nothing has been
 * deleted by age, and the others need no look. The note only spares work, so it may be lost.
 */
public final class OldestFile {
  /** The note's file. Its content is the oldest file's path below the target's folder. */
  public static final String NAME = "trifold-oldest-v1";

  private final Storage storage;
  private final Location root;
  private final Location note;

  public OldestFile(Storage storage, Location target, Location folderOfNote) {
    this.storage = storage;
    this.root = target;
    this.note = folderOfNote.resolve(NAME);
  }

  /**
   * Carries out {@link SelfChecking#checkFiles} for a target of so many files.
   *
   * @param lookForAll asks for every file
   */
  public SelfChecking.Intact check(
      long files,
      boolean thorough,
      Thresholds thresholds,
      Supplier<SelfChecking.Intact> lookForAll) {
    if (files <= thresholds.filesLookedFor()) {
      return lookForAll.get();
    }
    Optional<Location> noted = noted();
    if (!thorough && noted.flatMap(storage::stat).isPresent()) {
      return new SelfChecking.Intact(noted, List.of());
    }
    SelfChecking.Intact found = lookForAll.get();
    if (found.lostTags().isEmpty() && !found.oldest().equals(noted)) {
      found
          .oldest()
          .flatMap(oldest -> oldest.relativeTo(root))
          .ifPresent(path -> storage.write(note, path.getBytes(UTF_8)));
    }
    return found;
  }

  private Optional<Location> noted() {
    try {
      return Optional.of(new String(storage.read(note), UTF_8))
          .filter(path -> !path.isBlank())
          .map(root::resolve);
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
