package dev.trifold.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.time.DateTimeException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One value of a document, which knows where it was written. Messages quote the text as written,
 * before variables are filled in, so that they never show a secret from the environment.
 */
public final class ConfigNode {
  private static final int MAX_QUOTE_LENGTH = 80;

  private final String where;
  private final String key;
  private final String written;
  private final @Nullable String text;
  private final @Nullable List<ConfigNode> items;
  private final @Nullable Map<String, ConfigNode> fields;

  private ConfigNode(
      String where,
      String key,
      String written,
      @Nullable String text,
      @Nullable List<ConfigNode> items,
      @Nullable Map<String, ConfigNode> fields) {
    this.where = where;
    this.key = key;
    this.written = written;
    this.text = text;
    this.items = items;
    this.fields = fields;
  }

  public static ConfigNode blank(String where, String key) {
    return new ConfigNode(where, key, "", null, null, null);
  }

  /** A value that was given outside any file, such as a flag's. */
  public static ConfigNode scalar(String where, String key, String text) {
    return scalar(where, key, text, text);
  }

  public static ConfigNode scalar(String where, String key, String written, String text) {
    return new ConfigNode(where, key, written, text, null, null);
  }

  public static ConfigNode list(String where, String key, List<ConfigNode> items) {
    return new ConfigNode(where, key, "", null, items, null);
  }

  public static ConfigNode map(String where, String key, Map<String, ConfigNode> fields) {
    return new ConfigNode(where, key, "", null, null, fields);
  }

  /** Takes JSON as it is: variables are filled in only in the config file. */
  public static ConfigNode of(String where, String key, JsonNode json) {
    if (json.isObject()) {
      Map<String, ConfigNode> fields = new LinkedHashMap<>();
      json.properties().forEach(f -> fields.put(f.getKey(), of(where, f.getKey(), f.getValue())));
      return map(where, key, fields);
    }
    if (json.isArray()) {
      return list(where, key, json.valueStream().map(item -> of(where, key, item)).toList());
    }
    return json.isNull() ? blank(where, key) : scalar(where, key, json.asText());
  }

  /** A section in which this is the only value. */
  public ConfigNode asFieldOf(String name) {
    return map(where, key, Map.of(name, this));
  }

  public boolean isBlank() {
    return items == null && fields == null && (text == null || text.isBlank());
  }

  public boolean isMap() {
    return fields != null;
  }

  /** The text exactly as given, even if empty. */
  public String verbatim() {
    if (items != null || fields != null) {
      throw error(
          key + " must be a single value, not a " + (isMap() ? "section." : "list."),
          "If the value starts with { or [, put it in quotes.");
    }
    return text == null ? "" : text;
  }

  public String text() {
    if (verbatim().isBlank()) {
      throw error(key + " has no value.", "Give it one, or remove the key.");
    }
    return verbatim().strip();
  }

  /** A single value counts as a list of one. */
  public List<ConfigNode> items() {
    if (items != null) {
      return items;
    }
    return isBlank() ? List.of() : List.of(this);
  }

  /** The items of a list, or of one value with commas or spaces. */
  public List<ConfigNode> words() {
    if (text == null) {
      return items();
    }
    return Stream.of(text.split("[,\\s]+"))
        .filter(word -> !word.isBlank())
        .map(word -> scalar(where, key, text.equals(written) ? word.strip() : written, word))
        .toList();
  }

  public Map<String, ConfigNode> fields() {
    if (fields == null && !isBlank()) {
      throw error(
          key + " must be a section of keys.",
          "Write each as 'key: value' on a line of its own, with a space after the colon.");
    }
    return fields == null ? Map.of() : fields;
  }

  public Optional<ConfigNode> find(String name) {
    return Optional.ofNullable(fields().get(name));
  }

  public ConfigNode get(String name) {
    return find(name).orElseGet(() -> blank(where, name));
  }

  public ConfigNode require(String name) {
    return find(name).orElseThrow(() -> error(key + " lacks the key " + name + ".", "Add it."));
  }

  /** Refuses any key but these. */
  public ConfigNode allowing(Collection<String> known) {
    fields()
        .forEach(
            (name, value) -> {
              if (!known.contains(name)) {
                throw value.error(
                    "Unknown key '" + shortened(name) + "' in " + key + ".",
                    Suggestion.among(name, known));
              }
            });
    return this;
  }

  public boolean bool() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw invalid("Write true or false.");
    };
  }

  public int integer(int least, int most) {
    String digits = text();
    if (!digits.matches("[0-9]{1,9}")
        || Integer.parseInt(digits) < least
        || Integer.parseInt(digits) > most) {
      throw invalid("Write a whole number from " + least + " to " + most + ".");
    }
    return Integer.parseInt(digits);
  }

  /** One of the choices, in any letter case. */
  public String oneOf(List<String> choices) {
    String typed = text();
    return choices.stream()
        .filter(typed::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> invalid(Suggestion.among(typed, choices)));
  }

  /** Parses the text with code that knows nothing of files and lines. */
  public <T> T parsed(Function<String, T> parser, String remedy) {
    String typed = text();
    try {
      return parser.apply(typed);
    } catch (TrifoldException | IllegalArgumentException | DateTimeException e) {
      throw invalid(remedy);
    }
  }

  public TrifoldException invalid(String remedy) {
    return error("'" + shortened(written) + "' is not valid for " + key + ".", remedy);
  }

  public TrifoldException error(String problem, String remedy) {
    return errorAt(where, problem, remedy);
  }

  public static TrifoldException errorAt(String where, String problem, String remedy) {
    return TrifoldException.usage(
        ErrorCode.BAD_CONFIG, where.isEmpty() ? problem : where + ": " + problem, remedy);
  }

  private static String shortened(String text) {
    return text.length() > MAX_QUOTE_LENGTH ? text.substring(0, MAX_QUOTE_LENGTH) + "..." : text;
  }
}
