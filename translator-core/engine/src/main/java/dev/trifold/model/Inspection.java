package dev.trifold.model;

import java.util.List;

/**
 * What a data file's footer shows.
 *
 * @param corrected the file with its hazards, its true size and row count, and without the
 *     statistics that the footer refutes
 * @param falseClaims a clause for each correction, such as "its size is 9 bytes, not 20"
 */
public record Inspection(DataFile corrected, List<String> falseClaims) {
  public List<Hazard> hazards() {
    return corrected.hazards();
  }
}
