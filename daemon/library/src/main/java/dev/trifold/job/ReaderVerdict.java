package dev.trifold.job;

import dev.trifold.plugins.Format;
import dev.trifold.readers.Finding;
import dev.trifold.readers.Reader;
import dev.trifold.readers.ReaderFault;
import dev.trifold.sync.SyncResult;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one reader makes of one target.
 *
 * @param findings none if it gets the right rows
 */
public record ReaderVerdict(Reader reader, List<Finding> findings) {
  /** One for each reader of the target's format. None if the target does not take the table. */
  public static List<ReaderVerdict> of(SyncResult result) {
    if (result.error().isPresent()) {
      return List.of();
    }
    Stream<Reader> readers =
        result.target().equals(Format.ICEBERG.label())
            ? Stream.of(Reader.values())
            : Reader.DEFAULT.stream().sorted();
    return readers
        .map(
            reader ->
                new ReaderVerdict(
                    reader,
                    result.readerFaults().stream()
                        .filter(finding -> finding.fault().reader() == reader)
                        .toList()))
        .toList();
  }

  /** As in JSON: {@code ok}, or the worst effect. */
  public String label() {
    return findings.stream()
        .map(finding -> finding.fault().effect())
        .min(Comparator.naturalOrder())
        .map(ReaderFault.Effect::label)
        .orElse("ok");
  }
}
