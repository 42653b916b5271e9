package dev.trifold.model;

import java.util.List;

/**
 * What a data file's footer shows.
 *
 * @param corrected the file with its hazards, its layout, and its true size and row count. Its
 *     statistics are the footer's, and the log's where the footer has none to trust.
 * @param falseClaims a clause for each correction, such as "its size is 9 bytes, not 20"
 */
public record Inspection(DataFile corrected, List<String> falseClaims) {
  public List<Hazard> hazards() {
    return corrected.hazards();
  }
}
