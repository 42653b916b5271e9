package dev.trifold.server.schedule;

import dev.trifold.config.TableSpec;
import dev.trifold.error.Text;
import dev.trifold.plugins.Format;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Section;
import dev.trifold.settings.Setting;
import dev.trifold.spi.TargetProvider;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewords advice that was written for a command, since a running daemon can be given no flag. What
 * names another command, such as {@code trifold reset --to hudi}, can be followed and stays.
 */
public final class DaemonRemedies {
  private static final String FULL_SYNC =
      "ask for a full sync (POST /api/v1/tables/{id}/sync?full=true)";

  /** In order: a later rule sees what an earlier one wrote. */
  private static final List<Rule> RULES =
      List.of(
          new Rule("run trifold sync (?:'.*?'|[^-\\s]\\S*) --full", FULL_SYNC),
          new Rule("(?:run trifold sync|sync with|add) --full", FULL_SYNC),
          new Rule("sync with (--[a-z-]+ \\w+) --full", "sync with $1, and " + FULL_SYNC),
          new Rule(
              "sync with --to ([\\w-]+) --iceberg-version (\\d)",
              "set `to: $1` and `iceberg_version: $2` in the config"),
          new Rule(
              "sync with --to ([\\w-]+) --rewrite (\\w+)",
              "set `to: $1` and `rewrite: $2` in the config"),
          new Rule(
              "sync with --rewrite (\\w+) --readers ([a-z]+(?:,[a-z]+)*)",
              "set `rewrite: $1` and `readers: [$2]` in the config"),
          new Rule("sync with --no-footers", "set `footers: false` in the config"),
          new Rule("out of --readers", "out of the config key readers"),
          new Rule("sync with --to ([\\w-]+)", "set `to: $1` in the config"),
          new Rule("sync with --iceberg-version (\\d)", "set `iceberg_version: $1` in the config"),
          new Rule("(?:sync with|add) --rewrite (\\w+)", "set `rewrite: $1` in the config"),
          new Rule("(with|or|and|use) --(rewrite|to) ([\\w-]+)", "$1 `$2: $3`"),
          new Rule("run with --verbose", "restart the daemon with --verbose"));

  private static final Pattern FLAG = Pattern.compile("(?<![\\w-])--[a-z][a-z0-9-]*");
  private static final Pattern OTHER_TARGET = Pattern.compile("`to: ([\\w-]+)`( in the config)?");
  private static final Map<String, String> KEY_OF_FLAG = keysOfFlags();

  private record Rule(Pattern phrase, String replacement) {
    Rule(String phrase, String replacement) {
      this(Pattern.compile("\\b" + phrase, Pattern.CASE_INSENSITIVE), replacement);
    }

    String apply(String text) {
      return phrase
          .matcher(text)
          .replaceAll(
              found ->
                  Character.isUpperCase(found.group().charAt(0))
                      ? Character.toUpperCase(replacement.charAt(0)) + replacement.substring(1)
                      : replacement);
    }
  }

  private DaemonRemedies() {}

  public static String reword(String advice) {
    if (!advice.contains("--")) {
      return advice;
    }
    String text = advice;
    for (Rule rule : RULES) {
      text = rule.apply(text);
    }
    return FLAG.matcher(text)
        .replaceAll(
            flag -> Matcher.quoteReplacement(KEY_OF_FLAG.getOrDefault(flag.group(), flag.group())));
  }

  /**
   * Fills in what reworded advice leaves open. A new target takes the place of the failing one
   * only, since the key {@code to} lists them all.
   */
  static String fit(String advice, TableSpec table, String failingTarget) {
    String named =
        advice
            .replace("/tables/{id}/", "/tables/" + table.id() + "/")
            .replace(
                "trifold reset --to",
                "trifold reset " + Text.shellWord(table.location().display()) + " --to");
    return OTHER_TARGET
        .matcher(named)
        .replaceAll(
            found -> {
              String added = found.group(1);
              String all =
                  Stream.concat(
                          table.targets().stream()
                              .map(TargetProvider::name)
                              .filter(name -> !name.equals(failingTarget)),
                          Stream.of(added))
                      .distinct()
                      .collect(Collectors.joining(", "));
              return "`to: ["
                  + all
                  + "]`$2"
                  + (added.equals(Format.HUDI_MIRROR.label())
                      ? " (which copies the table's data)"
                      : "");
            });
  }

  private static Map<String, String> keysOfFlags() {
    Map<String, String> keys = new HashMap<>();
    for (Section section : Plugins.installed(Environment.ofProcess()).sections()) {
      for (Setting<?> setting : section.settings()) {
        setting.flag().ifPresent(flag -> keys.put(flag.name(), "the config key " + setting.key()));
      }
    }
    return Map.copyOf(keys);
  }
}
