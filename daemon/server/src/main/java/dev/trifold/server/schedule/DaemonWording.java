package dev.trifold.server.schedule;

import dev.trifold.config.TableSpec;
import dev.trifold.error.Advice;
import dev.trifold.error.Fix;
import dev.trifold.plugins.Format;
import dev.trifold.spi.TargetProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Words a remedy's steps for a running daemon, which takes config keys and requests, and no flags.
 *
 * @param table the one that the remedy is about, if any, with all its targets named
 * @param failing its target that the remedy is about, or empty
 */
public record DaemonWording(Optional<TableSpec> table, String failing) {
  public static final DaemonWording GENERAL = new DaemonWording(Optional.empty(), "");

  public String of(Advice advice) {
    return String.join("", words(advice));
  }

  /** A text for each of the advice's parts. */
  public List<String> words(Advice advice) {
    return advice.words(this::word);
  }

  private String word(Fix step) {
    if (step instanceof Fix.Sync sync) {
      return change(sync) + (sync.full() ? ", and " + word(Fix.rebuild()) : "");
    }
    if (step instanceof Fix.Rebuild) {
      return "ask for a full sync (POST /api/v1/tables/"
          + table.map(TableSpec::id).orElse("{id}")
          + "/sync?full=true)";
    }
    if (step instanceof Fix.Reset reset) {
      return new Fix.Reset(
              table.map(spec -> spec.location().display()).or(reset::table), reset.target())
          .command();
    }
    return step instanceof Fix.Key key
        ? "the config key " + key.key()
        : "restart the daemon with --verbose";
  }

  private String change(Fix.Sync sync) {
    List<String> lines = new ArrayList<>();
    if (!sync.targets().isEmpty()) {
      lines.add(sync.targets().stream().map(this::toLine).collect(Collectors.joining(" or ")));
    }
    for (Map.Entry<String, String> setting : sync.settings()) {
      String value = setting.getValue();
      lines.add(
          "`" + setting.getKey() + ": " + (value.contains(",") ? "[" + value + "]" : value) + "`");
    }
    return "set "
        + String.join(" and ", lines)
        + " in the config"
        + (sync.targets().contains(Format.HUDI_MIRROR.label())
            ? " (the mirror copies the table's data)"
            : "");
  }

  /** The key lists all targets, so a new one takes the place of the failing one only. */
  private String toLine(String added) {
    Stream<String> kept =
        table.stream()
            .flatMap(spec -> spec.named().stream())
            .map(TargetProvider::name)
            .filter(name -> !name.equals(failing));
    return Stream.concat(kept, Stream.of(added))
        .distinct()
        .collect(Collectors.joining(", ", "`to: [", "]`"));
  }
}
