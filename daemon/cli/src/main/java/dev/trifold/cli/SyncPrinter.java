package dev.trifold.cli;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.trifold.api.SyncReport;
import dev.trifold.error.Text;
import dev.trifold.job.ByteSizes;
import dev.trifold.plugins.Plugins;
import dev.trifold.readers.Reader;
import dev.trifold.spi.TargetProvider;
import dev.trifold.sync.SyncResult;

/** Prints how each sync ended, for people or as JSON. */
final class SyncPrinter {
  private final Output output;
  private final Plugins plugins;
  private final boolean json;
  private final boolean dryRun;

  SyncPrinter(Output output, Plugins plugins, boolean json, boolean dryRun) {
    this.plugins = plugins;
    this.output = output;
    this.json = json;
    this.dryRun = dryRun;
  }

  void print(SyncReport report) {
    SyncResult result = report.detail();
    result.error().ifPresent(e -> output.outcome(Exit.of(e)));
    result.catalogError().ifPresent(e -> output.outcome(Exit.FAILED));
    if (json) {
      output.line(report.toJson());
      return;
    }
    if (result.error().isPresent()) {
      output.error(result.table(), result.target(), result.error().get(), consequenceOf(result));
    } else if (result.synced().isPresent()) {
      printSuccess(result);
    }
    result
        .catalogError()
        .ifPresent(e -> output.error(result.table(), result.target() + ", catalog", e, ""));
    output.warnings(result.table(), result.target(), result.warnings());
  }

  private static String consequenceOf(SyncResult result) {
    if (result.isWithdrawn()) {
      return "The target is withdrawn, so its readers get an error.";
    }
    return result.version().isPresent()
        ? "The target stays at version " + result.version().getAsLong() + "."
        : "";
  }

  private void printSuccess(SyncResult result) {
    String subject = Output.nameOf(result.table()) + " (" + result.target() + "): ";
    long version = result.version().orElseThrow();
    long centiseconds = (result.took().toMillis() + 5) / 10;
    String took =
        " in " + centiseconds / 100 + "." + centiseconds / 10 % 10 + centiseconds % 10 + " s";
    String files =
        Text.count(result.filesAdded(), "file") + " added, " + result.filesRemoved() + " removed";
    if (result.copied().files() > 0) {
      files += ", " + ByteSizes.format(result.copied()) + (dryRun ? " to copy" : " copied");
    }
    if (result.status() == SyncResult.Status.CURRENT) {
      output.line(subject + "current at version " + version + ", checked" + took);
    } else if (dryRun) {
      output.line(
          subject
              + "would sync to version "
              + version
              + ", "
              + files
              + " (dry run, nothing written)");
      return;
    } else {
      output.line(subject + "synced to version " + version + ", " + files + "," + took);
    }
    TargetProvider.Descriptor target = plugins.target(result.target()).descriptor();
    var reader = new StringBuilder("spark.read.format(" + quoted(target.readAs()) + ")");
    target
        .sparkOptions()
        .forEach(
            (key, value) -> reader.append(".option(" + quoted(key) + ", " + quoted(value) + ")"));
    output.line(
        "  open it: "
            + reader
            + ".load("
            + quoted(result.synced().orElseThrow().location().display())
            + ")");
    plugins.stores().stream()
        .filter(store -> store.hasScheme(result.synced().orElseThrow().location().scheme()))
        .flatMap(store -> store.readerSetup().stream())
        .forEach(setup -> output.line("  " + setup));
    // A fault that every table of the format has is no warning, or each sync would carry one.
    result.readerFaults().stream()
        .filter(
            finding ->
                finding.givesWrongRows()
                    && result.warnings().stream()
                        .noneMatch(warning -> warning.contains(finding.problem())))
        .forEach(finding -> output.line("  but " + finding.sentence(Reader.DEFAULT)));
  }

  private static String quoted(String text) {
    return Text.oneLine(TextNode.valueOf(text).toString());
  }
}
