package dev.trifold.catalog.rest;

import dev.trifold.catalog.CatalogTerms;
import dev.trifold.catalog.EntryNames;
import dev.trifold.error.TrifoldException;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps one entry for the Iceberg target of each table, and ignores the other targets.
 *
 * <p>Registering has no compare-and-swap, so a write may land on a later commit's. Each writer
 * therefore reads the entry back and then asks the storage. The last one to write either holds the
 * newest commit, or learns that it does not, and its sync goes on to publish that.
 */
final class RestPublisher implements Publisher {
  private static final int MAX_WRITES = 3;

  private final EntryNames names;
  private final CatalogTerms terms;
  private final String address;
  private final Supplier<RestNamespace> namespace;

  RestPublisher(EntryNames names, String address, Supplier<RestNamespace> namespace) {
    this.names = names;
    this.terms = names.terms();
    this.address = address;
    this.namespace = namespace;
  }

  @Override
  public String address() {
    return terms.name() + " " + address;
  }

  @Override
  public String entryName(Location table, String target) {
    return names.database() + "." + names.of(table, target);
  }

  @Override
  public void publish(Publication publication) {
    if (!(publication.entry() instanceof CatalogEntry.IcebergTable ours)) {
      return;
    }
    String name = names.of(publication.table(), publication.target());
    Optional<RestEntry> entry = claim(name, publication);
    Optional<TrifoldException> refusal = Optional.empty();
    boolean overwrote = false;
    for (int writes = 0; lacks(entry, publication, ours); writes++) {
      if (writes == MAX_WRITES) {
        // What can be neither loaded nor created is a view, or a table whose file is gone.
        throw refusal.isPresent() && entry.isEmpty()
            ? terms.foreign(names.label(name), publication.target())
            : refusal.orElseGet(() -> terms.contended(names.label(name)));
      }
      refusal = namespace.get().register(name, ours.metadataFile(), entry.isPresent());
      overwrote |= entry.isPresent() && refusal.isEmpty();
      entry = claim(name, publication);
    }
    if (overwrote && !publication.isNewest().getAsBoolean()) {
      throw terms.overtaken(names.label(name));
    }
  }

  @Override
  public void inspect(Publication publication) {
    if (publication.entry() instanceof CatalogEntry.IcebergTable ours) {
      String name = names.of(publication.table(), publication.target());
      Optional<RestEntry> entry = claim(name, publication);
      if (lacks(entry, publication, ours)) {
        throw terms.behind(
            names.label(name),
            entry.map(old -> "names the earlier " + old.metadataFile()).orElse("does not exist"));
      }
    }
  }

  @Override
  public Optional<String> unpublish(TargetPlace place, String target) {
    if (!names.templates().containsKey(target)) {
      return Optional.empty();
    }
    String name = names.of(place.table(), target);
    Optional<RestEntry> entry =
        namespace
            .get()
            .load(name, place.folder())
            .filter(found -> found.pathIn(place.folder()).isPresent());
    if (entry.isEmpty()) {
      return Optional.empty();
    }
    if (entry.get().versionIn(place.folder()).isEmpty()) {
      throw terms.moved(names.label(name), entry.get().metadataFile());
    }
    namespace.get().drop(name);
    return Optional.of(names.label(name));
  }

  /** Reads the entry, and throws unless this publication may update it. */
  private Optional<RestEntry> claim(String name, Publication publication) {
    Location folder = publication.synced().location();
    Optional<RestEntry> found = namespace.get().load(name, folder);
    if (found.isEmpty() || found.get().versionIn(folder).isPresent()) {
      return found;
    }
    RestEntry entry = found.get();
    String label = names.label(name);
    if (entry.pathIn(folder).isPresent()) {
      throw terms.moved(label, entry.metadataFile());
    }
    throw entry.byTrifold()
        ? terms.taken(
            label, entry.metadataFile(), publication.table().toString(), publication.target())
        : terms.foreign(label, publication.target());
  }

  /** Numbers start again after a reset, so where they prove nothing, storage decides. */
  private static boolean lacks(
      Optional<RestEntry> entry, Publication publication, CatalogEntry.IcebergTable ours) {
    if (entry.isEmpty()) {
      return true;
    }
    if (!entry.get().uuid().equalsIgnoreCase(ours.uuid())) {
      return publication.isNewest().getAsBoolean();
    }
    Location folder = publication.synced().location();
    long named = entry.get().versionIn(folder).orElseThrow();
    long offered =
        new RestEntry(ours.metadataFile().toString(), ours.uuid(), true)
            .versionIn(folder)
            .orElseThrow();
    return named < offered || (named > offered && publication.isNewest().getAsBoolean());
  }
}
