package dev.trifold.config.yaml;

import dev.trifold.settings.ConfigNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Turns YAML into nodes. It works from the parser's events, so that depth is bounded and an alias
 * shares its node instead of expanding. Variables are filled in after parsing, so that their values
 * stay text.
 */
public final class YamlFile {
  private static final int MAX_DEPTH = 20;
  private static final String MERGE_KEY = "<<";
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\$\\{|\\$\\{(?:(\\w+)(?::-([^}]*+))?})?");

  /** A line's indentation, dashes and key, with the spaces after the colon. */
  private static final Pattern LINE_START =
      Pattern.compile("(?m)^[ \\u00A0-]*+(?:[\\w.]++:[ \\u00A0]*+)?");

  private final Path file;
  private final Map<String, String> environment;
  private final Iterator<Event> events;
  private final Map<String, ConfigNode> anchors = new HashMap<>();

  private YamlFile(Path file, Map<String, String> environment) {
    this.file = file;
    this.environment = environment;
    var settings = LoadSettings.builder().setCodePointLimit(TextFile.MAX_BYTES).build();
    this.events = new Parse(settings).parseString(withPlainSpaces(TextFile.read(file))).iterator();
  }

  public static ConfigNode read(Path file, Map<String, String> environment) {
    try {
      return new YamlFile(file, environment).document();
    } catch (MarkedYamlEngineException e) {
      // The exception's own message quotes the line, which may hold a password.
      throw ConfigNode.errorAt(
          place(file, e.getProblemMark()),
          "This is not valid YAML: " + e.getProblem() + ".",
          "Indent with spaces, not tabs, and quote a value that starts with *, { or @, or holds ': '.");
    } catch (YamlEngineException e) {
      throw ConfigNode.errorAt(
          file.toString(), "This is not valid YAML: " + e.getMessage() + ".", "Save it as UTF-8.");
    }
  }

  /** Text pasted from a web page has no-break spaces where YAML needs plain ones. */
  private static String withPlainSpaces(String yaml) {
    return LINE_START.matcher(yaml).replaceAll(start -> start.group().replace('\u00A0', ' '));
  }

  private ConfigNode document() {
    ConfigNode root = ConfigNode.blank(file.toString(), "the file");
    while (events.hasNext()) {
      if (events.next() instanceof DocumentStartEvent start) {
        Event first = events.next();
        ConfigNode document = node(first, place(first), "the file", 0);
        if (root.isBlank()) {
          root = document;
        } else if (!document.isBlank()) {
          throw ConfigNode.errorAt(
              place(start), "A second document starts here.", "Remove the ---.");
        }
      }
    }
    return root;
  }

  private ConfigNode node(Event event, String where, String key, int depth) {
    if (depth > MAX_DEPTH) {
      throw ConfigNode.errorAt(where, "This is nested deeper than " + MAX_DEPTH + " levels.", "");
    }
    if (event instanceof AliasEvent alias) {
      ConfigNode shared = anchors.get(alias.getAlias().getValue());
      if (shared == null) {
        throw ConfigNode.errorAt(
            where,
            "A value that starts with * is an alias in YAML, and this one has no anchor.",
            "If it is a glob or a cron schedule, put it in quotes.");
      }
      return shared;
    }
    ConfigNode node;
    if (event instanceof ScalarEvent scalar) {
      String written = scalar.getValue();
      node =
          scalar.isPlain() && NULLS.contains(written)
              ? ConfigNode.blank(where, key)
              : ConfigNode.scalar(where, key, written, filledIn(written, where));
    } else if (event instanceof MappingStartEvent) {
      node = ConfigNode.map(where, key, fields(depth));
    } else {
      List<ConfigNode> items = new ArrayList<>();
      for (Event item = events.next(); !isEnd(item); item = events.next()) {
        items.add(node(item, place(item), key, depth + 1));
      }
      node = ConfigNode.list(where, key, items);
    }
    ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), node));
    return node;
  }

  private Map<String, ConfigNode> fields(int depth) {
    Map<String, ConfigNode> fields = new LinkedHashMap<>();
    for (Event name = events.next(); !isEnd(name); name = events.next()) {
      if (!(name instanceof ScalarEvent scalar)) {
        throw ConfigNode.errorAt(
            place(name), "A key must be a word.", "If a value starts with {, put it in quotes.");
      }
      String key = scalar.getValue();
      if (fields.put(key, node(events.next(), place(name), key, depth + 1)) != null) {
        throw ConfigNode.errorAt(place(name), "The key " + key + " is given twice.", "Remove one.");
      }
    }
    ConfigNode merged = fields.remove(MERGE_KEY);
    if (merged != null) {
      merged.items().forEach(shared -> shared.fields().forEach(fields::putIfAbsent));
    }
    return fields;
  }

  private String filledIn(String written, String where) {
    return VARIABLE
        .matcher(written)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    match.group().startsWith("$$")
                        ? "${"
                        : variable(match.group(1), match.group(2), where)));
  }

  private String variable(@Nullable String name, @Nullable String fallback, String where) {
    if (name == null) {
      throw ConfigNode.errorAt(
          where,
          "A ${ starts no variable.",
          "Write ${NAME} or ${NAME:-default}, or $${ for the characters themselves.");
    }
    String value = environment.get(name);
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback;
    }
    if (value == null) {
      throw ConfigNode.errorAt(
          where,
          "The environment variable " + name + " is not set.",
          "Set it, or write ${" + name + ":-default}.");
    }
    return value;
  }

  private static boolean isEnd(Event event) {
    return event instanceof CollectionEndEvent;
  }

  private String place(Event event) {
    return place(file, event.getStartMark());
  }

  private static String place(Path file, Optional<Mark> mark) {
    return file + mark.map(at -> ":" + (at.getLine() + 1)).orElse("");
  }
}
