package dev.trifold.cli;

import dev.trifold.api.VerifyReport;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.plugins.Plugins;
import dev.trifold.storage.Location;
import dev.trifold.verify.Verification;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trifold verify}. */
@Command(
    name = "verify",
    sortOptions = false,
    description =
        "Read each target back through its format's own library, and compare it with the source at the synced version.")
final class VerifyCommand extends LakeCommand {

  @Mixin private TargetsOption targets = new TargetsOption();

  @Option(
      names = "--footers",
      description =
          "Also open every Parquet footer: compare its statistics, and report files that readers would misread.")
  private boolean footers;

  @Option(names = "--json", description = "Print one JSON object a line for each table and target.")
  private boolean json;

  VerifyCommand(Plugins plugins) {
    super(plugins);
  }

  @Override
  Set<String> flagsBesideConfig() {
    return Set.of("--to", "--footers", "--json");
  }

  @Override
  void searchFailed(Location place, TrifoldException error) {
    print(
        new VerifyReport(
            new Verification(
                place,
                "",
                SEARCH,
                OptionalLong.empty(),
                OptionalLong.empty(),
                0,
                List.of(),
                0,
                List.of(),
                Optional.of(error))));
  }

  @Override
  public Integer call() {
    try (Clients clients = Clients.forCommand(plugins)) {
      forEach(
          choose(clients, targets.chosen(plugins)),
          table -> open(table).verify(footers),
          results ->
              results.forEach(
                  result -> {
                    count(result.detail().verdict().label());
                    print(result);
                  }));
    }
    if (!json) {
      printTotals(output());
    }
    return output().exitStatus();
  }

  private void print(VerifyReport report) {
    Verification result = report.detail();
    Output output = output();
    Verification.Verdict verdict = result.verdict();
    output.outcome(
        verdict == Verification.Verdict.OK || verdict == Verification.Verdict.ABSENT
            ? Exit.OK
            : Exit.FAILED);
    if (json) {
      output.line(report.toJson());
      return;
    }
    output.warnings(result.table(), result.target(), result.warnings());
    String subject = Output.nameOf(result.table()) + " (" + result.target() + "): ";
    switch (verdict) {
      case OK ->
          output.line(
              subject
                  + "ok, equal to "
                  + result.sourceFormat()
                  + " version "
                  + result.version().orElseThrow()
                  + " in "
                  + Text.count(result.files(), "file")
                  + (result.version().equals(result.sourceVersion())
                      ? ""
                      : "; "
                          + result.sourceFormat()
                          + " is at version "
                          + result.sourceVersion().orElseThrow()));
      case ABSENT -> output.line(subject + "absent");
      case FAILED ->
          output.error(result.table(), result.target(), result.error().orElseThrow(), "");
      case DIFFERENT -> {
        output.line(
            subject
                + result.summary()
                + (result.differenceCount() > result.differences().size() ? ". The first:" : ":"));
        result.differences().forEach(difference -> output.line("  " + difference));
        output.line("  If the target's own metadata is at fault, trifold sync --full rebuilds it.");
      }
    }
  }
}
