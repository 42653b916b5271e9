package dev.trifold.cli;

import dev.trifold.error.Text;
import dev.trifold.job.ReaderVerdict;
import dev.trifold.readers.Finding;
import dev.trifold.readers.Reader;
import dev.trifold.readers.ReaderFault;
import dev.trifold.sync.SyncResult;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The part of {@code trifold check} that gives every reader's verdict on each table. */
final class ReaderReport {
  private final List<String> tables = new ArrayList<>();

  /** Each fault, as the first table that has it shows it. */
  private final Map<ReaderFault, Finding> faults = new EnumMap<>(ReaderFault.class);

  void add(SyncResult result) {
    List<ReaderVerdict> verdicts = ReaderVerdict.of(result);
    if (!verdicts.isEmpty()) {
      tables.add(
          verdicts.stream()
              .map(verdict -> verdict.reader().label() + " " + verdict.label().replace('_', ' '))
              .collect(
                  Collectors.joining(
                      ", ",
                      "  " + Output.nameOf(result.table()) + " (" + result.target() + "): ",
                      "")));
    }
    // The others are among the warnings.
    result.readerFaults().stream()
        .filter(
            finding ->
                result.warnings().stream()
                    .noneMatch(warning -> warning.startsWith(Text.oneLine(finding.problem()))))
        .forEach(finding -> faults.putIfAbsent(finding.fault(), finding));
  }

  List<String> lines() {
    if (tables.isEmpty()) {
      return List.of();
    }
    List<String> lines = new ArrayList<>(List.of("Readers:"));
    lines.addAll(tables);
    faults.values().forEach(finding -> lines.add("  " + finding.sentence(Reader.DEFAULT)));
    lines.add("");
    return lines;
  }
}
