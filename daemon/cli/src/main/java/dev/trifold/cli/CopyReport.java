package dev.trifold.cli;

import dev.trifold.error.Text;
import dev.trifold.job.ByteSizes;
import dev.trifold.job.CopyEstimate;
import dev.trifold.storage.Location;
import dev.trifold.sync.Copied;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The part of {@code trifold check}'s text that says what copies would take. */
final class CopyReport {
  private final List<String> tables = new ArrayList<>();
  private final Map<CopyEstimate.Request, List<CopyEstimate>> byRequest =
      new EnumMap<>(CopyEstimate.Request.class);

  void add(Location table, List<CopyEstimate> estimates) {
    if (!estimates.isEmpty()) {
      tables.add(
          estimates.stream()
              .map(estimate -> estimate.request().flag() + " " + describe(estimate))
              .collect(Collectors.joining("; ", "  " + Output.nameOf(table) + ": ", "")));
    }
    estimates.forEach(
        estimate ->
            byRequest.computeIfAbsent(estimate.request(), key -> new ArrayList<>()).add(estimate));
  }

  List<String> lines() {
    if (tables.isEmpty()) {
      return List.of();
    }
    List<String> lines = new ArrayList<>(List.of("Copies, which are made only on request:"));
    lines.addAll(tables);
    byRequest.forEach(
        (request, estimates) -> lines.add("  " + request.flag() + " " + total(estimates)));
    if (byRequest.values().stream().flatMap(List::stream).anyMatch(estimate -> !estimate.exact())) {
      lines.add(
          "  A table of more than "
              + CopyEstimate.MAX_FILES_COUNTED
              + " files is not tried, and all its files are counted. Add --footers for exact figures.");
    }
    lines.add("");
    return lines;
  }

  private static String describe(CopyEstimate estimate) {
    return estimate
        .error()
        .map(e -> estimate.status() + " (" + e.code() + ")")
        .orElse((estimate.exact() ? "" : "at most ") + ByteSizes.format(estimate.copied()));
  }

  private static String total(List<CopyEstimate> estimates) {
    long untried = estimates.stream().filter(estimate -> !estimate.exact()).count();
    long taken =
        estimates.stream()
            .filter(estimate -> estimate.exact() && estimate.error().isEmpty())
            .count();
    return "would copy "
        + (untried == 0 ? "" : "at most ")
        + ByteSizes.format(
            estimates.stream().map(CopyEstimate::copied).reduce(Copied.NONE, Copied::plus))
        + " in all"
        + (untried == estimates.size()
            ? ""
            : ", and take "
                + taken
                + " of "
                + Text.count(estimates.size() - untried, "table")
                + (untried == 0 ? "" : " tried"))
        + ".";
  }
}
