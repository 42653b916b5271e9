package dev.trifold.api;

import dev.trifold.error.TrifoldException;
import dev.trifold.job.JsonLine;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** What an operation found for one target of one table. Safe for many threads. */
public abstract class Report {
  private final Location table;
  private final String target;
  private final OptionalLong version;
  private final OptionalLong sourceVersion;
  private final Optional<TrifoldException> error;
  private final List<String> warnings;

  Report(
      Location table,
      String target,
      OptionalLong version,
      OptionalLong sourceVersion,
      Optional<TrifoldException> error,
      List<String> warnings) {
    this.table = table;
    this.target = target;
    this.version = version;
    this.sourceVersion = sourceVersion;
    this.error = error;
    this.warnings = warnings;
  }

  /** The line that the command prints with {@code --json}. */
  public abstract String toJson();

  public String table() {
    return table.display();
  }

  public TargetFormat target() {
    return TargetFormat.valueOf(target.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  /** The source version that the target holds, if any. */
  public OptionalLong version() {
    return version;
  }

  /** The table's newest version, if its log could be read. */
  public OptionalLong sourceVersion() {
    return sourceVersion;
  }

  /** A stable name for the cause of a refusal or failure. */
  public Optional<String> code() {
    return error.map(TrifoldException::code);
  }

  /** The cause and the remedy of a refusal or failure. */
  public Optional<String> message() {
    return error.map(TrifoldException::getMessage);
  }

  /** What users should know though nothing failed, such as a reader that needs an option. */
  public List<String> warnings() {
    return warnings;
  }

  final JsonLine json(String status) {
    return JsonLine.ofTarget(table, target, status, version, sourceVersion);
  }

  final Optional<TrifoldException> error() {
    return error;
  }

  final String describe(String status) {
    return target + " " + status + message().map(text -> ": " + text).orElse("");
  }
}
