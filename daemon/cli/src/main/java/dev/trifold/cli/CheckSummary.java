package dev.trifold.cli;

import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What {@code trifold check} found, with the tables of one cause together. */
final class CheckSummary {
  /** One cause, as the first table that has it shows it. */
  private record Group(String heading, String example, String remedy, List<Location> tables) {}

  private static final class Tally {
    int tables;
    int taken;
    int warned;
  }

  private final Map<String, Group> errors = new TreeMap<>();
  private final Map<String, Group> warnings = new TreeMap<>();
  private final Map<String, Tally> byTarget = new LinkedHashMap<>();

  void add(SyncResult result) {
    Tally tally = byTarget.computeIfAbsent(result.target(), target -> new Tally());
    tally.tables++;
    if (result.error().isPresent()) {
      TrifoldException e = result.error().get();
      String heading = result.target() + ": " + result.status().label() + " (" + e.code() + ")";
      join(
          errors,
          heading + e.remedy(),
          new Group(heading, e.problem(), e.remedy(), new ArrayList<>()),
          result.table());
      return;
    }
    tally.taken++;
    tally.warned += result.warnings().isEmpty() ? 0 : 1;
    for (String warning : result.warnings()) {
      String heading = result.target() + ": warning";
      join(
          warnings,
          heading + wayOutOf(warning),
          new Group(heading, warning, "", new ArrayList<>()),
          result.table());
    }
  }

  /** The details stand between the causes and the totals. */
  List<String> lines(List<String> details) {
    List<String> lines = new ArrayList<>();
    for (Group group :
        Stream.concat(errors.values().stream(), warnings.values().stream()).toList()) {
      lines.add(group.heading() + ", " + Text.count(group.tables().size(), "table"));
      lines.add("  " + (group.tables().size() > 1 ? "The first: " : "") + group.example());
      if (!group.remedy().isEmpty()) {
        lines.add("  What to do: " + group.remedy());
      }
      group.tables().forEach(table -> lines.add("    " + Output.nameOf(table)));
      lines.add("");
    }
    lines.addAll(details);
    byTarget.remove(LakeCommand.SEARCH);
    byTarget.forEach(
        (target, tally) ->
            lines.add(
                target
                    + " takes "
                    + tally.taken
                    + " of "
                    + Text.count(tally.tables, "table")
                    + (tally.warned == 0 ? "" : ", " + tally.warned + " with warnings")
                    + "."));
    return lines;
  }

  private static void join(Map<String, Group> groups, String key, Group first, Location table) {
    groups.computeIfAbsent(key, absent -> first).tables().add(table);
  }

  /** A warning ends with its way out, which is the same for every table, and names no column. */
  private static String wayOutOf(String warning) {
    return warning.substring(Math.max(warning.lastIndexOf(". "), warning.lastIndexOf(": ")) + 1);
  }
}
