package dev.trifold.catalog;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.util.Locale;
import java.util.Optional;

/**
 * Names from templates. A name holds only lower-case letters, digits and underscores, since Athena,
 * Hive and Iceberg's Glue catalog take no others.
 */
public final class TableNames {
  private TableNames() {}

  /** The name that a target of a table gets unless a template says otherwise. */
  public static String byDefault(Location table, String target) {
    return fill(defaultTemplate(target), table, Optional.empty());
  }

  public static String defaultTemplate(String target) {
    return "{table}_" + target.replace('-', '_');
  }

  public static String fill(String template, Location table, Optional<Location> prefix) {
    return NameTemplate.fill(
        template,
        table,
        prefix,
        folder -> word(folder.orElseThrow(() -> tooShallow(template, table))));
  }

  private static String word(String folder) {
    return folder.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
  }

  private static TrifoldException tooShallow(String template, Location table) {
    return TrifoldException.failed(
        ErrorCode.BAD_CONFIG,
        "The catalog name "
            + template
            + " counts more folders than "
            + table.display()
            + " has below a prefix.",
        "Name a prefix further up, or use {table} and {parent}.");
  }
}
