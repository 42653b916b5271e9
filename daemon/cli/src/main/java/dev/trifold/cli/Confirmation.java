package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flag {@code --yes}, and the question that it spares. */
final class Confirmation {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask first.")
  private boolean yes;

  private final InputStream answers;

  Confirmation(InputStream answers) {
    this.answers = answers;
  }

  /** Names one table, or counts several. */
  static String naming(List<Location> tables) {
    return tables.size() == 1 ? Output.nameOf(tables.get(0)) : Text.count(tables.size(), "table");
  }

  /** Throws unless the user agrees. */
  void require(String question, CommandSpec command) throws IOException {
    if (yes) {
      return;
    }
    PrintWriter prompt = command.commandLine().getErr();
    prompt.print(question + " [y/N] ");
    prompt.flush();
    String answer = new BufferedReader(new InputStreamReader(answers, UTF_8)).readLine();
    if (answer == null) {
      prompt.println();
      throw TrifoldException.usage(
          ErrorCode.NOT_CONFIRMED,
          "Nothing was removed, because nobody answered.",
          "Add --yes to go on without asking.");
    }
    if (!List.of("y", "yes").contains(answer.strip().toLowerCase(Locale.ROOT))) {
      throw TrifoldException.failed(ErrorCode.NOT_CONFIRMED, "Nothing was removed.", "");
    }
  }
}
