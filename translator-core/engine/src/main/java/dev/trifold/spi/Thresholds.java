package dev.trifold.spi;

/**
 * The sizes at which the code changes its path. Users get {@link #DEFAULT}; tests lower them, so
 * that a small table crosses them all. No stored format depends on them.
 *
 * @param filesPerBatch changes that the source hands on at a time
 * @param loadedLogBytes a larger log file is streamed
 * @param recentCommits how many of the source's newest commits a position vouches for
 * @param entriesPerManifest the most files in an Iceberg manifest
 * @param sortRunBytes a commit's new entries that are held in memory together
 * @param cachedManifests manifests that stay in memory between being searched and rewritten
 * @param recentPathHashes past these, Iceberg's path index moves to a file of its own
 * @param entriesPerLog the most files in one log of Hudi's metadata table. Readers open every log
 *     for every query, and hold a whole one in memory.
 * @param hashesPerClaim if a Hudi commit removes no more files, its claim lists their hashes
 * @param filesPerView files that Hudi's library resolves at a time, at about a kilobyte each
 * @param comparedValues column statistics that a verification holds in memory at a time
 * @param filesLookedFor a target with more files is asked only for its oldest, to see that none is
 *     lost, and its Delta log is erased in larger steps
 * @param keysInMemory keys of equality deletes that are held against the data files at a time
 */
public record Thresholds(
    int filesPerBatch,
    int loadedLogBytes,
    int recentCommits,
    int entriesPerManifest,
    int sortRunBytes,
    int cachedManifests,
    int recentPathHashes,
    int entriesPerLog,
    int hashesPerClaim,
    int filesPerView,
    int comparedValues,
    int filesLookedFor,
    int keysInMemory) {

  public static final Thresholds DEFAULT =
      new Thresholds(
          256, 2 << 20, 100, 512, 32 << 20, 16, 4096, 5000, 24, 50_000, 1_000_000, 5000, 250_000);
}
