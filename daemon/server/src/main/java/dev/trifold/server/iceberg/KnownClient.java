package dev.trifold.server.iceberg;

import dev.trifold.readers.Finding;
import dev.trifold.readers.Reader;
import dev.trifold.server.http.Request;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A reader that names itself in its {@code User-Agent}. Polars sends PyIceberg's. */
record KnownClient(Reader reader, String version) {
  private static final Pattern AGENT =
      Pattern.compile(
          "\\s*(pyiceberg|clickhouse|duckdb)(?:/v?([0-9.]*)|\\b)", Pattern.CASE_INSENSITIVE);

  static Optional<KnownClient> of(Request request) {
    Matcher agent = AGENT.matcher(request.header("User-Agent").orElse(""));
    return agent.lookingAt()
        ? Reader.labelled(agent.group(1).toLowerCase(Locale.ROOT))
            .map(reader -> new KnownClient(reader, Objects.requireNonNullElse(agent.group(2), "")))
        : Optional.empty();
  }

  /** The first of the faults that gives this client wrong rows. */
  Optional<Finding> misreads(List<Finding> findings) {
    return findings.stream()
        .filter(
            finding ->
                finding.givesWrongRows()
                    && finding.fault().reader() == reader
                    && finding.fault().isIn(version))
        .findFirst();
  }
}
