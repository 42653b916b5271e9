package dev.trifold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

class ManualTest {
  private static final Path ROOT = Launcher.root();
  private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)#]*)#?([^)]*)\\)");

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    List<Path> pages = new ArrayList<>();
    try (Stream<Path> files = Stream.concat(Files.list(ROOT), Files.walk(ROOT.resolve("docs")))) {
      files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
    }
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
        Path to = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(to)
            || !(link.group(2).isEmpty() || anchorsOf(to).contains(link.group(2)))) {
          broken.add(ROOT.relativize(page) + ": " + link.group());
        }
      }
    }
    assertThat(pages).hasSizeGreaterThan(40);
    assertThat(broken).isEmpty();
  }

  @Test
  void theListOfOptionsIsTheCodes() throws IOException {
    Map<String, Set<String>> takenBy = new TreeMap<>();
    var commands = new StringBuilder("| Command | Does |\n|---|---|\n");
    Map<String, CommandLine> all = Main.commandLine().getSubcommands();
    all.forEach(
        (name, command) -> {
          commands.append(
              row("`" + name + "`", command.getCommandSpec().usageMessage().description()[0]));
          for (OptionSpec option : command.getCommandSpec().options()) {
            if (!option.hidden()) {
              String flag =
                  option.negatable()
                      ? option.longestName().replaceFirst("--(no-)?", "--[no-]")
                      : option.longestName();
              String spelled = option.arity().max() == 0 ? flag : flag + " " + option.paramLabel();
              takenBy
                  .computeIfAbsent(
                      row("`" + spelled + "`", String.join(" ", option.description())).strip(),
                      key -> new LinkedHashSet<>())
                  .add(name);
            }
          }
        });
    var page =
        new StringBuilder(
                "# Options\n\nThis page is generated from the commands' own help. [Commands](commands.md) explains what they do.\n\n")
            .append(commands)
            .append("\n| Option | Meaning | Commands |\n|---|---|---|\n");
    takenBy.forEach(
        (option, names) ->
            page.append(option).append(' ').append(describe(names, all.keySet())).append(" |\n"));

    Path file = ROOT.resolve("docs/reference/options.md");
    if (System.getProperty("manual.write") != null) {
      Files.writeString(file, page);
    }
    assertThat(file).as("run this test with -Dmanual.write").hasContent(page.toString());
  }

  private static String describe(Set<String> some, Set<String> all) {
    List<String> others = all.stream().filter(name -> !some.contains(name)).toList();
    if (others.isEmpty()) {
      return "All";
    }
    return others.size() < some.size()
        ? "All but " + String.join(", ", others)
        : String.join(", ", some);
  }

  private static String row(String name, String meaning) {
    return "| "
        + name.replace("|", "\\|")
        + " | "
        + meaning.replace("|", "\\|").replace("<", "\\<").replace("%n", " ")
        + " |\n";
  }

  private static List<String> anchorsOf(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line ->
                line.replaceFirst("#+ ", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .replace(' ', '-'))
        .toList();
  }
}
