package dev.trifold.delta.log;

import dev.trifold.delta.action.LogErrors;
import dev.trifold.delta.catalog.CommitCatalog;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The log of a catalog-managed table, as of one answer of its catalog. Files past the catalog's
 * head are ignored, and its staged commits win over published ones.
 *
 * <p>The answer must be older than the listings: a commit that it leaves out is then published.
 */
public record RatifiedLogFiles(LogFiles published, Location table, CommitCatalog.Ratified ratified)
    implements LogFiles {
  static final String STAGED = "_staged_commits";

  @Override
  public LogListing from(long version) {
    return amended(published.from(version));
  }

  @Override
  public LastCheckpoint lastCheckpoint() {
    return published.lastCheckpoint();
  }

  /** The staged commits' files, by version. */
  public NavigableMap<Long, StoredFile> staged() {
    NavigableMap<Long, StoredFile> files = new TreeMap<>();
    for (CommitCatalog.Staged commit : ratified.commits()) {
      String name = commit.fileName();
      if (!name.matches(LogListing.stemOf(commit.version()) + "\\.[\\w-]+\\.json")) {
        throw LogErrors.inLog(
            "its catalog names no staged commit's file for version " + commit.version());
      }
      Location file = LogListing.folderOf(table).resolve(STAGED + "/" + name);
      files.put(
          commit.version(), new StoredFile(file, commit.bytes(), commit.modified(), name, false));
    }
    return files.headMap(ratified.head(), true);
  }

  private LogListing amended(LogListing listing) {
    listing.endAt(ratified.head());
    listing.commits().putAll(staged().tailMap(listing.from(), true));
    if (!listing.isEmpty() && listing.head() < ratified.head()) {
      throw LogErrors.inLog(
          "commit " + ratified.head() + ", which its catalog has ratified, is missing");
    }
    return listing;
  }
}
