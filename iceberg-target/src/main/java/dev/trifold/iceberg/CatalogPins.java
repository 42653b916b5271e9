package dev.trifold.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.metadata.MetadataVersions;
import dev.trifold.spi.Retaining;
import dev.trifold.storage.StoredFile;
import java.util.Comparator;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Pins one metadata version for the entries that are about to name it, and drops their earlier pins
 * once they do.
 *
 * <p>Only a clean-up for a later version can delete this one's files. A pin that stood while this
 * version was the newest is in the listing of every such clean-up.
 */
final class CatalogPins implements Retaining.Retention {
  /**
   * An entry whose publications keep failing names what it last took, or a write whose reply was
   * lost as the outage began or just now. So many pins stay at each end, and those between go.
   */
  private static final int KEPT_AT_EACH_END = 2;

  private final IcebergFolder folder;
  private final long version;
  private final List<CatalogPin> listed;

  private CatalogPins(IcebergFolder folder, long version, List<CatalogPin> listed) {
    this.folder = folder;
    this.version = version;
    this.listed = listed;
  }

  /** Costs one listing, unless a pin is missing. */
  static CatalogPins pin(
      IcebergFolder folder, MetadataVersions versions, long version, List<String> entryIds) {
    List<StoredFile> files = folder.storage().list(folder.metadata(), CatalogPin.PREFIX);
    var pins =
        new CatalogPins(
            folder,
            version,
            files.stream()
                .flatMap(file -> CatalogPin.parse(file.name()).stream())
                .sorted(Comparator.comparingLong(CatalogPin::first))
                .toList());
    List<String> missing =
        entryIds.stream()
            .filter(id -> pins.of(id).stream().noneMatch(pin -> pin.covers(version)))
            .toList();
    missing.forEach(pins::create);
    if (!missing.isEmpty()
        || files.stream().anyMatch(file -> MetadataVersions.versionOf(file.name()) > version)) {
      versions.requireNewest(version);
    }
    missing.forEach(pins::thinOut);
    return pins;
  }

  /** Whether a catalog may name this metadata version, or an earlier one. */
  static boolean reachBackTo(IcebergFolder folder, long version) {
    return folder.storage().list(folder.metadata(), CatalogPin.PREFIX).stream()
        .flatMap(file -> CatalogPin.parse(file.name()).stream())
        .anyMatch(pin -> pin.first() <= version);
  }

  @Override
  public void published(String entryId) {
    delete(of(entryId).stream().filter(pin -> pin.last() < version).toList());
  }

  private List<CatalogPin> of(String entryId) {
    String entry = CatalogPin.of(entryId, version).entry();
    return listed.stream().filter(pin -> pin.entry().equals(entry)).toList();
  }

  /** The content is for people, who may want to know whose pin it is. */
  private void create(String entryId) {
    folder
        .storage()
        .createIfAbsent(
            folder.metadata().resolve(CatalogPin.of(entryId, version).name()),
            (entryId + "\n").getBytes(UTF_8));
  }

  private void thinOut(String entryId) {
    List<CatalogPin> older = of(entryId);
    int newestKept = older.size() - (KEPT_AT_EACH_END - 1);
    if (newestKept > KEPT_AT_EACH_END) {
      delete(older.subList(KEPT_AT_EACH_END, newestKept));
    }
  }

  private void delete(List<CatalogPin> pins) {
    if (pins.isEmpty()) {
      return;
    }
    try {
      folder
          .storage()
          .delete(pins.stream().map(pin -> folder.metadata().resolve(pin.name())).toList());
    } catch (TrifoldException e) {
      LoggerFactory.getLogger(CatalogPins.class).debug("A later sync deletes {}", pins, e);
    }
  }
}
