package dev.trifold.delta.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.delta.action.FilePaths;
import dev.trifold.delta.log.LogListing;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Fingerprint;
import dev.trifold.spi.CopyName;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.FileNotFoundException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/**
 * Where a Delta target's files are.
 *
 * @param root what readers open: a folder of its own, or the source's
 */
record DeltaFolder(TargetPlace place, Location root, SyncContext context) {
  static final TargetProvider.Choice AT_ROOT =
      new TargetProvider.Choice(
          "delta_at_root",
          List.of(),
          "Put a new Delta log at the table's root, for readers that need relative paths.");

  static final String FORMAT = "delta";
  static final String HINT = "_last_checkpoint";

  private static final String COPIES = "data";

  boolean isAtRoot() {
    return root.equals(place.table());
  }

  Storage storage() {
    return context.storage();
  }

  Location log() {
    return LogListing.folderOf(root);
  }

  Location fileOf(long version, LogContents.Kind kind) {
    return log().resolve(LogListing.stemOf(version) + kind.suffix());
  }

  /** Of the deletion vectors. At the source's root, nothing but the log's folder is ours. */
  Location vectors() {
    return isAtRoot() ? log().resolve("_trifold") : root;
  }

  Location copies() {
    return vectors().resolve(COPIES);
  }

  /** As a file action has it: a URI, which is relative if it can be. */
  String pathOf(Location file) {
    Optional<String> relative = file.relativeTo(root);
    return relative
        .map(DeltaFolder::escaped)
        .orElseGet(() -> file.scheme() + "://" + file.authority() + escaped(file.path()));
  }

  /** Empty for a file of the source. */
  Optional<CopyName> copyAt(Location file) {
    return file.parent().equals(copies()) ? CopyName.parse(file.name()) : Optional.empty();
  }

  /** The fingerprint of the source's file that a path is, or is a copy of. */
  Fingerprint sourceOf(String path) {
    Location file = FilePaths.resolve(root, path);
    return copyAt(file).map(CopyName::source).orElseGet(() -> Fingerprint.of(file));
  }

  /**
   * Runs a read of the log. A file that is gone since the listing was cleaned up by another sync,
   * or is lost, as the next listing will tell.
   */
  <T> T reading(Callable<T> read) {
    try {
      return read.call();
    } catch (Exception e) {
      Optional<TrifoldException> ours = TrifoldException.within(e);
      if (ours.isPresent()
          ? ours.get().kind() == TrifoldException.Kind.NOT_FOUND
          : Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
              .anyMatch(FileNotFoundException.class::isInstance)) {
        throw TrifoldException.conflict("The Delta target changed while it was read.");
      }
      throw ours.orElseGet(
          () ->
              TrifoldException.damagedTarget(
                  "The Delta log in " + root.display() + " is damaged: " + Text.reasonOf(e) + ".",
                  e));
    }
  }

  /** A colon would make the first folder a scheme, and some readers take a plus for a space. */
  private static String escaped(String path) {
    return URLEncoder.encode(path, UTF_8)
        .replace("+", "%20")
        .replace("%2F", "/")
        .replace("%3D", "=");
  }
}
