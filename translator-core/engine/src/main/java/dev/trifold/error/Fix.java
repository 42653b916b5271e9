package dev.trifold.error;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Something to do that each interface offers in its own way: by a flag, a key or a button. */
public sealed interface Fix {
  /** As it is done on the command line, in the middle of a sentence. */
  String command();

  /**
   * Syncing with other settings.
   *
   * @param targets any one of them will do; none to keep the targets as they are
   * @param settings by their config keys
   * @param full whether the target must be rebuilt too
   */
  record Sync(List<String> targets, List<Map.Entry<String, String>> settings, boolean full)
      implements Fix {
    public Sync with(String key, String value) {
      return new Sync(
          targets,
          Stream.concat(settings.stream(), Stream.of(Map.entry(key, value))).toList(),
          full);
    }

    public Sync rebuilding() {
      return new Sync(targets, settings, true);
    }

    @Override
    public String command() {
      var line = new StringBuilder("sync with");
      line.append(
          targets.stream().map(target -> " --to " + target).collect(Collectors.joining(" or")));
      for (Map.Entry<String, String> setting : settings) {
        String flag = setting.getKey().replace('_', '-');
        line.append(
            switch (setting.getValue()) {
              case "false" -> " --no-" + flag;
              case "true" -> " --" + flag;
              default -> " --" + flag + " " + setting.getValue();
            });
      }
      return line + (full ? " --full" : "");
    }
  }

  /** Rebuilding the targets. The table is empty where the problem does not know it. */
  record Rebuild(Optional<String> table) implements Fix {
    @Override
    public String command() {
      return "run trifold sync "
          + table.map(name -> Text.shellWord(name) + " ").orElse("")
          + "--full";
    }
  }

  /** Removing a target. Only a command does that. */
  record Reset(Optional<String> table, String target) implements Fix {
    @Override
    public String command() {
      return "run trifold reset "
          + table.map(name -> Text.shellWord(name) + " ").orElse("")
          + "--to "
          + target;
    }
  }

  /** The name of a setting. */
  record Key(String key, String flag) implements Fix {
    @Override
    public String command() {
      return flag;
    }
  }

  /** Getting stack traces. */
  record Verbose() implements Fix {
    @Override
    public String command() {
      return "run with --verbose";
    }
  }

  static Sync syncTo(String... anyOf) {
    return new Sync(List.of(anyOf), List.of(), false);
  }

  static Sync syncWith(String key, String value) {
    return syncTo().with(key, value);
  }

  static Rebuild rebuild() {
    return new Rebuild(Optional.empty());
  }

  static Reset reset(String target) {
    return new Reset(Optional.empty(), target);
  }

  /** A setting whose flag is spelled like its key. */
  static Key key(String key) {
    return new Key(key, "--" + key.replace('_', '-').replace('.', '-'));
  }
}
