package dev.trifold.catalog;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import java.util.Locale;

/**
 * The errors that all catalogs share, in the words of one.
 *
 * @param name as in its flags
 * @param databaseKey the key that turns publishing on
 * @param codePrefix starts the names of its {@link ErrorCode}s
 * @param howToDelete completes "delete the entry"
 */
public record CatalogTerms(
    String name, String title, String databaseKey, String codePrefix, String howToDelete) {

  /** The same fault has another code in Glue, whose codes came first. */
  public enum Fault {
    CONTENDED,
    ENTRY_BEHIND,
    ENTRY_FOREIGN,
    ENTRY_MOVED,
    ENTRY_NEWER,
    NAME_TAKEN,
    NAME_TOO_LONG
  }

  public ErrorCode code(Fault fault) {
    return ErrorCode.valueOf(codePrefix.toUpperCase(Locale.ROOT) + "_" + fault.name());
  }

  public String databaseFlag() {
    return "--" + name + "-" + databaseKey;
  }

  /** An entry within a sentence: "Glue table sales.orders". */
  public String entry(String database, String table) {
    return title + " table " + database + "." + table;
  }

  public TrifoldException contended(String entry) {
    return new TrifoldException(
        Kind.TRANSIENT,
        code(Fault.CONTENDED),
        "The " + entry + " kept changing while it was being updated.",
        "The next sync tries again.");
  }

  /** For a write that was no compare-and-swap, and that a later commit has passed. */
  public TrifoldException overtaken(String entry) {
    return new TrifoldException(
        Kind.CONFLICT,
        code(Fault.CONTENDED),
        "Another sync committed while the " + entry + " was being updated.",
        "The next sync tries again.");
  }

  public TrifoldException behind(String entry, String predicate) {
    return TrifoldException.failed(
        code(Fault.ENTRY_BEHIND),
        "The " + entry + " " + predicate + ".",
        Advice.of("Sync with ", Fix.key(name + "." + databaseKey), " to publish it."));
  }

  public TrifoldException foreign(String entry, String target) {
    return TrifoldException.failed(
        code(Fault.ENTRY_FOREIGN),
        "The " + entry + " was not created by Trifold, so it is left alone.",
        Advice.of(rename(target), ", or " + delete() + "."));
  }

  public TrifoldException newer(String entry) {
    return TrifoldException.failed(
        code(Fault.ENTRY_NEWER),
        "The " + entry + " was written by a newer Trifold.",
        "Upgrade Trifold.");
  }

  public TrifoldException taken(String entry, String holder, String claimant, String target) {
    return TrifoldException.failed(
        code(Fault.NAME_TAKEN),
        "The %s already stands for %s, and %s maps to the same name."
            .formatted(entry, holder, claimant),
        Advice.of(
            rename(target),
            ", where {parent} is the parent folder. If the table moved, " + delete() + "."));
  }

  public TrifoldException moved(String entry, String to) {
    return TrifoldException.failed(
        code(Fault.ENTRY_MOVED),
        "The " + entry + " now points at " + to + ", which Trifold did not publish.",
        "Another engine wrote to it: copy any rows that it added into the source table, "
            + delete()
            + ", and try again.");
  }

  private Advice rename(String target) {
    return Advice.of(
        "Choose another name with ", Fix.key(name + "." + target.replace('-', '_') + "_name"));
  }

  private String delete() {
    return "delete the entry " + howToDelete;
  }
}
