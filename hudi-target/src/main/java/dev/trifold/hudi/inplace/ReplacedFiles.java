package dev.trifold.hudi.inplace;

import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.DataPath;
import dev.trifold.hudi.format.HudiFolder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The files that commits on the timeline hide. A hidden file stays hidden even if a later commit
 * adds it again, so such a commit must be made another way. Short hashes keep this small; a false
 * match only costs a snapshot.
 */
final class ReplacedFiles {
  private static final int HEX_DIGITS = 8;

  private final HudiFolder hoodie;
  private final Set<String> loaded = new HashSet<>();
  private String slice = "";

  /** Sorted runs, each less than half as long as the one before, so that adding stays cheap. */
  private final List<int[]> runs = new ArrayList<>();

  ReplacedFiles(HudiFolder hoodie) {
    this.hoodie = hoodie;
  }

  /** Reads only the commits that are new to this instance and hide too many for a claim to list. */
  void load(Step step) {
    if (!slice.equals(step.slice().id())) {
      slice = step.slice().id();
      loaded.clear();
      runs.clear();
    }
    IntStream.Builder hashes = IntStream.builder();
    List<Step.Commit> large = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Step.Commit commit : step.commits()) {
      if (commit.hides() > 0 && !loaded.contains(commit.file().name())) {
        names.add(commit.file().name());
        String listed = commit.hidden();
        if (listed.isEmpty()) {
          large.add(commit);
        }
        for (int at = 0; at < listed.length(); at += HEX_DIGITS) {
          hashes.add(HexFormat.fromHexDigits(listed, at, at + HEX_DIGITS));
        }
      }
    }
    if (!names.isEmpty()) {
      new StoredEntries(hoodie, step.slice())
          .readCommits(
              large,
              content -> CommitFile.forEachHidden(content, path -> hashes.add(path.shortHash())));
      add(hashes.build().toArray());
      loaded.addAll(names);
    }
  }

  boolean mayHide(DataPath path) {
    int hash = path.shortHash();
    for (int[] run : runs) {
      if (Arrays.binarySearch(run, hash) >= 0) {
        return true;
      }
    }
    return false;
  }

  private void add(int[] hashes) {
    int[] run = hashes;
    while (!runs.isEmpty() && runs.get(runs.size() - 1).length <= 2 * run.length) {
      int[] last = runs.remove(runs.size() - 1);
      int[] both = Arrays.copyOf(last, last.length + run.length);
      System.arraycopy(run, 0, both, last.length, run.length);
      run = both;
    }
    Arrays.sort(run);
    runs.add(run);
  }
}
