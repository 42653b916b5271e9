package dev.trifold.catalog.hivetable;

import dev.trifold.catalog.CatalogTerms;
import dev.trifold.catalog.EntryNames;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Publisher.Publication;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes one entry to one commit. Each step reads the entry and makes one compare-and-swap, so any
 * process can go on from wherever another stopped. An entry that already names the commit costs one
 * read.
 *
 * <p>Partitions cannot change atomically with their table. So the entry first moves without the
 * digest of its partitions, and gets the digest once they are right.
 */
final class EntryUpdate {
  private static final int MAX_STEPS = 12;

  private final HiveDatabase database;
  private final CatalogTerms terms;
  private final String name;
  private final String label;
  private final Publication publication;

  private @Nullable List<CatalogEntry.Partition> wanted;
  private boolean touchedPartitions;
  private boolean replaced;

  EntryUpdate(HiveDatabase database, EntryNames names, Publication publication) {
    this.database = database;
    this.terms = names.terms();
    this.name = names.of(publication.table(), publication.target());
    this.label = names.label(name);
    this.publication = publication;
  }

  void publish() {
    for (int i = 0; i < MAX_STEPS; i++) {
      if (step()) {
        if (replaced && !database.alwaysCompares() && !publication.isNewest().getAsBoolean()) {
          throw terms.overtaken(label);
        }
        return;
      }
    }
    throw terms.contended(label);
  }

  void addPartitions() {
    TableDefinition definition = definition();
    if (read().filter(entry -> entry.hasKeysOf(definition)).isPresent()) {
      HivePartitions partitions = database.partitions(name, definition);
      partitions.add(PartitionDifference.between(partitions, definition, wanted()).missing());
    }
  }

  void inspect() {
    OwnEntry entry = read().orElseThrow(() -> terms.behind(label, "does not exist"));
    if (!entry.names(publication)) {
      if (supersedes(entry)) {
        throw terms.behind(label, "names an earlier commit, of source version " + entry.version());
      }
    } else if (!entry.isComplete()) {
      throw terms.behind(label, "may lack partitions");
    }
  }

  /** Returns whether there is nothing more to do. */
  private boolean step() {
    Optional<OwnEntry> found = read();
    if (found.isEmpty()) {
      TableDefinition definition = definition();
      return database.create(
              name,
              definition,
              OwnEntry.parameters(publication, definition, Map.of(), Optional.empty()))
          && definition.partitionKeys().isEmpty();
    }
    OwnEntry entry = found.get();
    if (entry.names(publication)) {
      return entry.isComplete() || completePartitions(entry);
    }
    if (supersedes(entry)) {
      return advance(entry);
    }
    // A later commit was published meanwhile, and our changes to its partitions may be wrong.
    return !touchedPartitions || entry.partitions().isEmpty() || entry.doubtPartitions();
  }

  private boolean advance(OwnEntry entry) {
    TableDefinition definition = definition();
    Optional<String> stillRight = Optional.empty();
    if (entry.hasKeysOf(definition)) {
      stillRight = entry.partitions().filter(digest -> digest.equals(digest(definition)));
    } else if (!entry.table().partitionKeys().isEmpty()) {
      // These partitions can no longer be addressed once the keys have changed.
      HivePartitions partitions = database.partitions(name, definition);
      partitions.drop(PartitionDifference.between(partitions, definition, List.of()).extra());
      touchedPartitions = true;
    }
    return replace(entry, definition, stillRight)
        && (stillRight.isPresent() || definition.partitionKeys().isEmpty());
  }

  private boolean completePartitions(OwnEntry entry) {
    TableDefinition definition = definition();
    HivePartitions partitions = database.partitions(name, definition);
    var difference = PartitionDifference.between(partitions, definition, wanted());
    if (!difference.extra().isEmpty() && !publication.isNewest().getAsBoolean()) {
      // They may be a later commit's, whose own publication finishes the entry.
      return true;
    }
    touchedPartitions = true;
    partitions.add(difference.missing());
    partitions.update(difference.outdated());
    partitions.drop(difference.extra());
    return replace(entry, definition, Optional.of(digest(definition)));
  }

  /**
   * Numbers start again after a reset, so where they prove nothing, storage decides. It is read
   * after the entry: a commit that is the newest then is no older than the entry's.
   */
  private boolean supersedes(OwnEntry entry) {
    return entry.isBehind(publication) || publication.isNewest().getAsBoolean();
  }

  private boolean replace(OwnEntry entry, TableDefinition definition, Optional<String> partitions) {
    HiveTable table = entry.table();
    boolean won =
        table.replace(
            definition,
            OwnEntry.parameters(publication, definition, table.parameters(), partitions));
    replaced |= won;
    return won;
  }

  private Optional<OwnEntry> read() {
    return database.table(name).map(table -> OwnEntry.claim(table, publication, terms, label));
  }

  private TableDefinition definition() {
    return TableDefinition.of(publication);
  }

  private String digest(TableDefinition definition) {
    return PartitionDifference.digest(definition, wanted());
  }

  private List<CatalogEntry.Partition> wanted() {
    if (wanted == null) {
      wanted = publication.entry().listedPartitions();
    }
    return wanted;
  }
}
