package dev.trifold.catalog;

import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Names with placeholders: {@code {table}}, {@code {parent}}, and {@code {1}}, {@code {2}} and so
 * on for the folders below the prefix.
 */
public final class NameTemplate {
  /** Completes "Use". */
  public static final String CHOICES =
      "{table} and {parent}, or {1}, {2} and so on for the folders below the prefix";

  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\{(table|parent|[1-9][0-9]?)}", Pattern.CASE_INSENSITIVE);

  /** No key of the config: it comes from where the table was found. */
  private static final Setting<Location> PREFIX =
      new Setting<>("prefix", node -> Location.parse(node.text()));

  /** Nor this. */
  private static final Setting<Location> ALIAS =
      new Setting<>("alias", node -> Location.parse(node.text()));

  private NameTemplate() {}

  /** The settings of a table whose {@code {table}} and {@code {parent}} are a catalog's names. */
  public static Settings named(String database, String name, Settings settings) {
    return settings.with(
        ALIAS,
        new Location(
            "catalog",
            "",
            "/" + database.replaceAll("[./]", "_") + "/" + name.replaceAll("[./]", "_")));
  }

  /** The location whose folders name the table. */
  public static Location subject(Location table, Settings settings) {
    return settings.get(ALIAS).orElse(table);
  }

  /** The settings of tables that were found under this prefix. */
  public static Settings below(Location prefix, Settings settings) {
    return settings.with(PREFIX, prefix);
  }

  public static Optional<Location> prefixIn(Settings settings) {
    return settings.get(PREFIX);
  }

  public static boolean hasPlaceholder(String template) {
    return PLACEHOLDER.matcher(template).find();
  }

  public static boolean hasNumber(String template) {
    return PLACEHOLDER
        .matcher(template)
        .results()
        .anyMatch(found -> Character.isDigit(found.group(1).charAt(0)));
  }

  /** With a letter for each known placeholder, so that any brace that is left is a mistake. */
  public static String shortest(String template) {
    return PLACEHOLDER.matcher(template).replaceAll("x");
  }

  /**
   * Fills in the placeholders, once: a folder's name is never read as a template.
   *
   * @param word spells a folder. It gets none for a number that the table's path does not reach.
   */
  public static String fill(
      String template,
      Location table,
      Optional<Location> prefix,
      Function<Optional<String>, String> word) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found -> Matcher.quoteReplacement(word.apply(folder(found.group(1), table, prefix))));
  }

  private static Optional<String> folder(
      String placeholder, Location table, Optional<Location> prefix) {
    return switch (placeholder.toLowerCase(Locale.ROOT)) {
      case "table" -> Optional.of(folderOrBucket(table));
      case "parent" -> Optional.of(folderOrBucket(table.parent()));
      default ->
          prefix
              .flatMap(table::relativeTo)
              .flatMap(
                  path ->
                      Stream.of(path.split("/"))
                          .skip(Integer.parseInt(placeholder) - 1L)
                          .findFirst());
    };
  }

  private static String folderOrBucket(Location folder) {
    return folder.name().isEmpty() ? folder.authority() : folder.name();
  }
}
