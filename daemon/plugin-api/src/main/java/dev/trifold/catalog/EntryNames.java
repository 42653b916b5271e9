package dev.trifold.catalog;

import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import dev.trifold.storage.Location;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What the entries of tables are called in one database of a catalog.
 *
 * @param templates for each target, its tables' name, as a {@link NameTemplate}
 * @param naming the settings that say where the table was found, and what it is called there
 */
public record EntryNames(
    CatalogTerms terms, String database, Map<String, String> templates, Settings naming) {
  private static final int MAX_CHARACTERS = 255;

  /** Cleans the templates, and throws {@code USAGE} for one that is wrong. */
  public EntryNames {
    templates = new HashMap<>(templates);
    templates.replaceAll((target, template) -> checked(template, terms));
  }

  public void requireDistinct() {
    if (Set.copyOf(templates.values()).size() < templates.size()) {
      throw TypedText.bad(
          "Two targets of a table would get the same name in " + terms.title() + ".",
          "Give them different templates.");
    }
  }

  /** The name under which one target of a table is registered. */
  public String of(Location table, String target) {
    String name =
        TableNames.fill(
            templates.getOrDefault(target, TableNames.defaultTemplate(target)),
            NameTemplate.subject(table, naming),
            NameTemplate.prefixIn(naming));
    if (name.length() > MAX_CHARACTERS) {
      throw TrifoldException.failed(
          terms.code(CatalogTerms.Fault.NAME_TOO_LONG),
          "The %s name of %s is longer than 255 characters."
              .formatted(terms.title(), table.display()),
          "Choose a shorter template for it.");
    }
    return name;
  }

  /** An entry within a sentence. */
  public String label(String name) {
    return terms.entry(database, name);
  }

  private static String checked(String typed, CatalogTerms terms) {
    String template = typed.toLowerCase(Locale.ROOT);
    if (!NameTemplate.shortest(template).matches("[a-z0-9_]{1," + MAX_CHARACTERS + "}")) {
      throw TypedText.bad(
          "'" + typed + "' is not a template for a " + terms.title() + " table's name.",
          "Use up to 255 letters, digits and underscores, with " + NameTemplate.CHOICES + ".");
    }
    return template;
  }
}
