package dev.trifold.cli;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.TableJob;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Durations;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code trifold tag}. */
@Command(
    name = "tag",
    sortOptions = false,
    description = {
      "Give a synced version an Iceberg tag, which outlasts snapshot expiry.",
      "A tag keeps metadata only: the source's clean-up still removes old data files."
    })
final class TagCommand extends TableCommand {

  @Parameters(
      index = "0",
      paramLabel = "<table>",
      description = "A table: a folder, or a store's location.")
  private String typedTable = "";

  @Parameters(index = "1", paramLabel = "<name>", description = "The tag's name.")
  private String name = "";

  @Option(
      names = "--version",
      paramLabel = "<n>",
      description = "The source's version. Default: the newest that is synced.")
  private @Nullable Long version;

  @Option(
      names = "--retain",
      paramLabel = "<time>",
      description = "How long from now the tag lasts, such as 30d. Default: for good.")
  private @Nullable String retain;

  TagCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  public Integer call() {
    Output output = output();
    Location table = plugins.locate(typedTable);
    Optional<Duration> lifetime = Optional.ofNullable(retain).map(Durations::parse);
    try (Clients clients = Clients.forCommand(plugins)) {
      TableJob job = job(clients, table);
      TargetRef target =
          job.defaults().stream()
              .map(job::target)
              .filter(each -> each.admin().tags().isPresent())
              .findFirst()
              .orElseThrow(
                  () ->
                      TrifoldException.unsupported(
                          ErrorCode.TARGET_IMPOSSIBLE,
                          "Only an Iceberg target has tags, and this table has none.",
                          "Tag the source with its own tools."));
      SourceProvider source = job.sources().provider();
      TargetAdmin.Kept tagged =
          target
              .admin()
              .tags()
              .orElseThrow()
              .tag(
                  name,
                  version == null ? OptionalLong.empty() : OptionalLong.of(version),
                  lifetime);
      output.line(
          Output.nameOf(table)
              + " ("
              + target.name()
              + "): tagged "
              + source.title()
              + " version "
              + tagged.version()
              + ", snapshot "
              + tagged.id()
              + ", as "
              + Text.oneLine(name)
              + lifetime.map(time -> " for " + Durations.format(time)).orElse(""));
      output.line(
          "  The tag keeps metadata only: "
              + source.cleanUp()
              + " still removes this version's old data files.");
    }
    return output.exitStatus();
  }
}
