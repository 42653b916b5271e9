package dev.trifold.model;

import java.util.List;
import java.util.Optional;

/**
 * How the source's own readers take a field from a data file, where that is not simply by its name
 * or id, and its type.
 *
 * @param initialDefault what they give for a file that lacks the field, in place of null
 * @param mappedNames present if only the id finds the field in a file with ids. A file without any
 *     holds it under one of these names.
 * @param proleptic they take dates as stored, whichever calendar the writer had
 */
public record Reading(
    Form form,
    Optional<Object> initialDefault,
    Optional<List<String>> mappedNames,
    boolean proleptic) {
  public static final Reading PLAIN = of(Form.PLAIN);

  /** What becomes of the stored values. */
  public enum Form {
    PLAIN,
    /** A string is the text of a UUID that is stored in 16 bytes. */
    UUID,
    /** A float becomes a double through its text, so that 1.1f is 1.1. */
    FLOAT_BY_TEXT,
    /** A timestamp counts milliseconds, whichever unit the file declares. */
    MILLISECONDS
  }

  public static Reading of(Form form) {
    return new Reading(form, Optional.empty(), Optional.empty(), false);
  }

  public boolean goesOnlyById() {
    return mappedNames.isPresent();
  }
}
