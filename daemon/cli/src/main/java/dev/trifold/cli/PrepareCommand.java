package dev.trifold.cli;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.ByteSizes;
import dev.trifold.job.Clients;
import dev.trifold.job.JsonLine;
import dev.trifold.job.SyncKeys;
import dev.trifold.job.TableJob;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Setting;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.sync.Copied;
import dev.trifold.sync.Preparation;
import dev.trifold.sync.Shard;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trifold prepare}. */
@Command(
    name = "prepare",
    sortOptions = false,
    description = {
      "Make the copies that the next sync needs, or one shard of them, and commit nothing.",
      "Give it the same --to, --rewrite and --output as that sync."
    })
final class PrepareCommand extends LakeCommand {
  private static final Pattern SHARD = Pattern.compile("\\s*(\\d{1,9})\\s*/\\s*(\\d{1,9})\\s*");

  /**
   * What came of one target.
   *
   * @param made empty after an error, and for a target that makes no copies
   */
  private record Outcome(
      Location table, String target, Optional<Preparation> made, Optional<TrifoldException> error) {
    String status() {
      return error
          .map(e -> e.kind() == TrifoldException.Kind.UNSUPPORTED ? "refused" : "failed")
          .orElse(made.isPresent() ? "prepared" : "skipped");
    }
  }

  @Option(
      names = "--shard",
      paramLabel = "<i/n>",
      description = "Take share i of n, counted from 0: 0/4 to 3/4. Default: every file.")
  private String typedShard = "0/1";

  @Mixin private TargetsOption targets = new TargetsOption();

  @Option(names = "--json", description = "Print one JSON object a line for each table and target.")
  private boolean json;

  private Shard shard = Shard.ALL;
  private boolean skippedAll = true;

  PrepareCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  List<Setting<?>> keys() {
    return SyncKeys.ofContent(plugins);
  }

  @Override
  boolean hasProgressBar() {
    return true;
  }

  @Override
  Set<String> flagsBesideConfig() {
    return Set.of("--shard", "--to", "--json");
  }

  @Override
  void searchFailed(Location place, TrifoldException error) {
    print(new Outcome(place, SEARCH, Optional.empty(), Optional.of(error)));
  }

  @Override
  public Integer call() {
    shard = parseShard(typedShard);

    ProgressBar bar = ProgressBar.onStandardError(spec(), json);
    try (Clients clients = Clients.forCommand(plugins)) {
      forEach(
          choose(clients, targets.chosen(plugins)),
          table ->
              table.targets().stream().map(target -> prepare(table.job(), target, bar)).toList(),
          outcomes -> bar.around(() -> outcomes.forEach(this::report)));
    }
    if (!json) {
      printTotals(output());
    }
    if (skippedAll) {
      // A batch job that lacks a flag must not pass for done.
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "These settings copy nothing, so there is nothing to prepare.",
          "Add --rewrite needed, --rewrite all or --to hudi-mirror, or the keys rewrite or to in a config.");
    }
    return output().exitStatus();
  }

  private static Shard parseShard(String typed) {
    Matcher numbers = SHARD.matcher(typed);
    if (!numbers.matches()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "'" + Text.oneLine(typed) + "' is not a shard.",
          "Write its number from 0, a slash and the number of shards, such as 0/4 to 3/4.");
    }
    return new Shard(Integer.parseInt(numbers.group(1)), Integer.parseInt(numbers.group(2)));
  }

  private Outcome prepare(TableJob job, TargetProvider target, ProgressBar bar) {
    try {
      // A target that must lie beside Delta's files is one that only shares them.
      Optional<Preparation> made =
          target.canMove()
              ? Optional.of(job.open(target).prepare(shard, bar.of(job.table(), target.name())))
              : Optional.empty();
      return new Outcome(
          job.table(), target.name(), made.filter(Preparation::copies), Optional.empty());
    } catch (RuntimeException | OutOfMemoryError e) {
      return new Outcome(
          job.table(), target.name(), Optional.empty(), Optional.of(TrifoldException.of(e)));
    }
  }

  private void report(Outcome outcome) {
    count(outcome.status());
    print(outcome);
  }

  private void print(Outcome outcome) {
    skippedAll &= outcome.made().isEmpty() && outcome.error().isEmpty();
    outcome.error().ifPresent(e -> output().outcome(Exit.of(e)));
    String subject = Output.nameOf(outcome.table()) + " (" + outcome.target() + "): ";
    if (json) {
      output().line(asJson(outcome));
    } else if (outcome.error().isPresent()) {
      output().error(outcome.table(), outcome.target(), outcome.error().get(), "");
    } else {
      output()
          .line(
              subject
                  + outcome
                      .made()
                      .map(this::describe)
                      .orElse("skipped, since it makes no copies with these settings"));
    }
  }

  private String describe(Preparation made) {
    return "prepared "
        + (shard.equals(Shard.ALL) ? "" : "shard " + shard.index() + "/" + shard.count() + " of ")
        + "version "
        + made.version()
        + ", "
        + Text.count(made.files(), "file")
        + " looked at, "
        + ByteSizes.format(made.copied())
        + " copied";
  }

  private String asJson(Outcome outcome) {
    Copied copied = outcome.made().map(Preparation::copied).orElse(Copied.NONE);
    return new JsonLine(outcome.table())
        .text("target", Optional.of(outcome.target()))
        .text("status", Optional.of(outcome.status()))
        .number("version", outcome.made().stream().mapToLong(Preparation::version).findAny())
        .error(outcome.error())
        .number("shard", shard.index())
        .number("shards", shard.count())
        .number("files", outcome.made().map(Preparation::files).orElse(0L))
        .number("files_copied", copied.files())
        .number("bytes_copied", copied.bytes())
        .toString();
  }
}
