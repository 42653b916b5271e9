package dev.trifold.settings;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.PercentEscapes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;

/** Gives every way of typing a table's place the one location that the targets record. */
public final class LocationInput {

  private static final int MAX_LENGTH = 4096;

  private LocationInput() {}

  public static Location resolve(String typed) {
    return resolve(typed, Path.of(""), Set.of(), LocationInput::requirePlainBucket);
  }

  /**
   * Takes a relative or absolute path, {@code ~}, {@code file:} or a store's location, with or
   * without trailing slashes or its metadata folder. Symbolic links are followed.
   *
   * @param base what a relative path starts from
   * @param checkRemote judges a location that is not local
   */
  public static Location resolve(
      String typed, Path base, Set<String> metadataFolders, Consumer<Location> checkRemote) {
    String text = typed.strip();
    if (text.isEmpty() || typed.length() > MAX_LENGTH) {
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          text.isEmpty()
              ? "The table's location is empty."
              : "The table's location is longer than the limit of " + MAX_LENGTH + " characters.",
          "Give the table's folder.");
    }
    try {
      if (!text.startsWith("/") && Location.isAbsolute(text) && !Location.parse(text).isLocal()) {
        requireNoSignature(text);
        checkRemote.accept(Location.parse(text));
        return remote(Location.parse(text), metadataFolders);
      }
      Path path = local(typed, base).toAbsolutePath();
      return Location.of(
          real(
              metadataFolders.contains(String.valueOf(path.normalize().getFileName()))
                  ? path.resolve("..").normalize()
                  : path));
    } catch (InvalidPathException e) {
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          "'" + typed + "' cannot be a file name here: " + e.getReason() + ".",
          "For names beyond ASCII, run Java in a UTF-8 locale.");
    }
  }

  public static void requirePlainBucket(Location location) {
    if (location.authority().isEmpty()
        || location.authority().contains("@")
        || location.authority().contains(":")) {
      // The text is not repeated, since keys may be in it.
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          "A " + location.scheme() + " location names no bucket, or has a user or port in it.",
          "Write it like "
              + location.scheme()
              + "://bucket/orders, and give credentials in the environment.");
    }
  }

  /** A path is literal, so the signature would be printed and stored as part of a name. */
  private static void requireNoSignature(String text) {
    if (text.contains("?") && text.matches("(?is).*[?&](sig|x-(amz|goog)-signature)=.*")) {
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          "The table's location has a signature in it, which is a secret.",
          "Drop the ? and all after it. Give an Azure SAS in AZURE_STORAGE_SAS_TOKEN.");
    }
  }

  private static Location remote(Location location, Set<String> metadataFolders) {
    Location clean =
        new Location(
            location.scheme(), location.authority(), location.path().replaceAll("/{2,}", "/"));
    return metadataFolders.contains(clean.name()) ? clean.parent() : clean;
  }

  /**
   * A name is taken as typed if that exists, and otherwise as people mean it: without outer spaces,
   * or as a URI.
   */
  private static Path local(String typed, Path base) {
    String text = typed.strip();
    if (text.regionMatches(true, 0, "file:", 0, "file:".length())) {
      String rest = text.substring("file:".length());
      String path = rest.startsWith("//localhost/") ? rest.substring("//localhost".length()) : rest;
      Path literal = base.resolve(path.startsWith("//.") ? path.substring(2) : path);
      return Files.exists(literal) ? literal : base.resolve(PercentEscapes.decode(path));
    }
    if (Files.exists(base.resolve(typed))) {
      return base.resolve(typed);
    }
    return text.equals("~") || text.startsWith("~/")
        ? Path.of(System.getProperty("user.home"), text.substring(1))
        : base.resolve(text);
  }

  /**
   * Follows the links in as much of the path as exists, so that a table made later gets the same
   * location.
   */
  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      Path parent = path.getParent();
      return parent == null ? path : real(parent).resolve(path.getFileName());
    }
  }
}
