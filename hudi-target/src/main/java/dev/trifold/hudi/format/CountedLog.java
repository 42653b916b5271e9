package dev.trifold.hudi.format;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;

/** A log of the metadata table, and how many entries it holds. */
public record CountedLog(@JsonUnwrapped FileChecksum file, long entries) {
  public static List<FileChecksum> filesOf(List<CountedLog> logs) {
    return logs.stream().map(CountedLog::file).toList();
  }

  public static long entriesIn(List<CountedLog> logs) {
    long entries = 0;
    for (CountedLog log : logs) {
      entries += log.entries();
    }
    return entries;
  }
}
