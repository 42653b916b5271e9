package dev.trifold.hudi.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.Instants;
import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.Arrays;

/**
 * Binds an instant to one change, before any file bears it. A commit shows every file with its
 * instant, so all who write such files must write the same rows. It also leads a later process to
 * the copies that an earlier one made.
 */
final class Reservations {
  private static final String PREFIX = "trifold-instant-";

  private Reservations() {}

  /** Empty for any other name. */
  static String instantOf(String name) {
    return name.startsWith(PREFIX) && Instants.isTime(name.substring(PREFIX.length()))
        ? name.substring(PREFIX.length())
        : "";
  }

  static Location fileOf(HudiFolder hoodie, String instant) {
    return hoodie.paths().root().resolve(PREFIX + instant);
  }

  /**
   * Gives the instant that a change has, or else takes the first free one from a time on. A
   * reservation is deleted only when its instant is closed.
   */
  static String reserve(
      HudiFolder hoodie, HudiFolder.Listing listing, String change, Instant time, String closed) {
    byte[] content = (MirrorCommitFile.FORMAT + " " + change + "\n").getBytes(UTF_8);
    for (String name : listing.names()) {
      String instant = instantOf(name);
      if (instant.compareTo(closed) > 0 && holds(hoodie, instant, content)) {
        return instant;
      }
    }
    String instant = Instants.next(time, closed);
    while (!hoodie.storage().createIfAbsent(fileOf(hoodie, instant), content)
        && !holds(hoodie, instant, content)) {
      instant = Instants.next(time, instant);
    }
    return instant;
  }

  private static boolean holds(HudiFolder hoodie, String instant, byte[] content) {
    try {
      return Arrays.equals(hoodie.storage().read(fileOf(hoodie, instant)), content);
    } catch (TrifoldException e) {
      throw e.kind() == TrifoldException.Kind.NOT_FOUND ? HudiErrors.lostRace() : e;
    }
  }
}
