package dev.trifold.cli;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.JsonLine;
import dev.trifold.job.TableJob;
import dev.trifold.job.output.OutputFolder;
import dev.trifold.plugins.Plugins;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code trifold history}. */
@Command(
    name = "history",
    sortOptions = false,
    description = "List the source's versions with each target's snapshots, instants or versions.")
final class HistoryCommand extends TableCommand {
  private record KeptIds(String heading, Map<Long, String> byVersion) {}

  @Parameters(paramLabel = "<table>", description = "A table: a folder, or a store's location.")
  private String typedTable = "";

  @Option(
      names = "--limit",
      paramLabel = "<n>",
      description = "How many of the newest versions to list. Default: 100.")
  private int limit = 100;

  @Option(names = "--json", description = "Print one JSON object a line for each version.")
  private boolean json;

  HistoryCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  public Integer call() {
    if (limit < 1) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION, "--limit is " + limit + ".", "Choose 1 or more.");
    }
    Output output = output();
    Location table = plugins.locate(typedTable);
    try (Clients clients = Clients.forCommand(plugins)) {
      TableJob job = job(clients, table);
      SourceLog log = job.source().open(Optional.empty());
      NavigableMap<Long, SourceLog.Commit> commits = new TreeMap<>();
      log.history(limit).forEach(commit -> commits.put(commit.version(), commit));
      List<TargetProvider> optedInto = job.optedInto();
      // An output that is one folder holds one target.
      boolean alone =
          !optedInto.isEmpty() && job.output().filter(OutputFolder::isSingle).isPresent();
      List<KeptIds> targets =
          plugins.targets().stream()
              .filter(
                  target ->
                      optedInto.contains(target)
                          || (!alone && job.withoutOutput().defaults().contains(target)))
              .map(target -> kept(output, job, target, log))
              .toList();
      // A target may still hold a version whose commit was cleaned from the log.
      NavigableSet<Long> versions = new TreeSet<>(commits.keySet());
      targets.forEach(target -> versions.addAll(target.byVersion().keySet()));
      while (versions.size() > limit) {
        versions.pollFirst();
      }
      print(output, table, versions, commits, targets);
    }
    return output.exitStatus();
  }

  private void print(
      Output output,
      Location table,
      Set<Long> versions,
      Map<Long, SourceLog.Commit> commits,
      List<KeptIds> targets) {
    if (!json) {
      output.line(row("version", "time", "operation", targets.stream().map(KeptIds::heading)));
    }
    for (long version : versions) {
      Optional<SourceLog.Commit> commit = Optional.ofNullable(commits.get(version));
      Optional<String> time = commit.map(found -> found.time().toString());
      Optional<String> operation =
          commit.map(SourceLog.Commit::operation).filter(name -> !name.isEmpty());
      if (json) {
        JsonLine line =
            new JsonLine(table)
                .number("version", version)
                .text("time", time)
                .text("operation", operation);
        targets.forEach(
            target ->
                line.text(
                    target.heading().replace(' ', '_').replace('-', '_'),
                    Optional.ofNullable(target.byVersion().get(version))));
        output.line(line.toString());
      } else {
        output.line(
            row(
                version,
                time.orElse(""),
                Text.oneLine(operation.orElse("")),
                targets.stream().map(target -> target.byVersion().getOrDefault(version, "-"))));
      }
    }
    if (!json
        && !targets.stream()
            .allMatch(target -> target.byVersion().keySet().containsAll(versions))) {
      output.line("A dash is a gap: the target was not synced at that version, or has expired it.");
    }
  }

  private static String row(Object version, String time, String operation, Stream<String> ids) {
    return (String.format(Locale.ROOT, "%7s  %-24s  %-22s", version, time, operation)
            + ids.map(id -> String.format(Locale.ROOT, "  %-19s", id))
                .collect(Collectors.joining()))
        .stripTrailing();
  }

  private static KeptIds kept(Output output, TableJob job, TargetProvider provider, SourceLog log) {
    Map<Long, String> ids = new HashMap<>();
    var kept = new KeptIds(provider.name() + " " + provider.descriptor().commitNoun(), ids);
    if (!job.possible().contains(provider)) {
      return kept;
    }
    TargetRef target = job.target(provider);
    try {
      if (target
          .open()
          .current()
          .filter(synced -> synced.position().version() <= log.head())
          .isPresent()) {
        target.admin().history().forEach(commit -> ids.put(commit.version(), commit.id()));
      }
    } catch (TrifoldException e) {
      output.error(target.place().table(), target.name(), e, "");
      output.outcome(Exit.FAILED);
    }
    return kept;
  }
}
