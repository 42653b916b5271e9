package dev.trifold.cli;

import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Where a command prints, and the worst outcome so far. Results go to standard output, problems to
 * standard error.
 */
final class Output {
  static final String VERBOSE = "--verbose";

  private final CommandSpec command;
  private final Set<String> errorsShown = new HashSet<>();
  private Exit worst = Exit.OK;

  Output(CommandSpec command) {
    this.command = command;
  }

  /** The table as briefly as it can be named from the working folder. */
  static String nameOf(Location table) {
    Location here = Location.parse(System.getProperty("user.dir"));
    return Text.oneLine(
        (here.path().isEmpty() ? Optional.<String>empty() : table.relativeTo(here))
            .orElseGet(table::display));
  }

  boolean isVerbose() {
    return command.root().commandLine().getParseResult().originalArgs().contains(VERBOSE);
  }

  void line(String text) {
    command.commandLine().getOut().println(text);
  }

  void warnings(Location table, String target, List<String> warnings) {
    warnings.forEach(
        warning ->
            command
                .commandLine()
                .getErr()
                .println(nameOf(table) + " (" + target + "): warning: " + warning));
  }

  /**
   * Prints an error in one line. One that is about the table is not repeated for its other target.
   */
  void error(Location table, String target, TrifoldException e, String consequence) {
    if (errorsShown.add(table + " " + e.getMessage())) {
      String verdict = e.kind() == TrifoldException.Kind.UNSUPPORTED ? "refused" : "failed";
      String text =
          Stream.of(e.problem(), consequence, e.remedy())
              .filter(part -> !part.isEmpty())
              .collect(Collectors.joining(" "));
      command
          .commandLine()
          .getErr()
          .println(nameOf(table) + " (" + target + "): " + verdict + ": " + text);
      if (isVerbose()) {
        e.printStackTrace(command.commandLine().getErr());
      }
    }
  }

  void outcome(Exit exit) {
    worst = exit.compareTo(worst) > 0 ? exit : worst;
  }

  int exitStatus() {
    return worst.status();
  }

  /** Java cannot tell whether standard error is a terminal, so the launcher says. */
  static boolean isTerminal() {
    return Boolean.getBoolean("trifold.terminal");
  }
}
