package dev.trifold.job;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.TrifoldException;
import dev.trifold.readers.Reader;
import dev.trifold.spi.TargetCommit;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** One line of {@code --json}. Every field is always there, as null if it is unknown. */
public final class JsonLine {
  private final ObjectNode fields = JsonNodeFactory.instance.objectNode();

  public JsonLine(Location table) {
    fields.put("table", table.display());
  }

  /** The fields that every line about a target starts with. */
  public static JsonLine ofTarget(
      Location table,
      String target,
      String status,
      OptionalLong version,
      OptionalLong sourceVersion) {
    return new JsonLine(table)
        .text("target", Optional.of(target))
        .text("status", Optional.of(status))
        .number("version", version)
        .number("source_version", sourceVersion);
  }

  public JsonLine text(String name, Optional<String> value) {
    fields.put(name, value.orElse(null));
    return this;
  }

  public JsonLine number(String name, OptionalLong value) {
    fields.put(name, value.isPresent() ? Long.valueOf(value.getAsLong()) : null);
    return this;
  }

  public JsonLine number(String name, long value) {
    return number(name, OptionalLong.of(value));
  }

  public JsonLine flag(String name, boolean value) {
    fields.put(name, value);
    return this;
  }

  public JsonLine texts(String name, List<String> values) {
    values.forEach(fields.putArray(name)::add);
    return this;
  }

  public JsonLine metadata(Optional<TargetCommit> synced) {
    return text("metadata", synced.map(held -> held.metadata().display()));
  }

  /** Null if there are none. */
  public JsonLine copies(List<CopyEstimate> estimates) {
    fields.putNull("copies");
    for (CopyEstimate estimate : estimates) {
      fields
          .withObject("/copies/" + estimate.request().key())
          .put("status", estimate.status())
          .put("exact", estimate.exact())
          .put("files", estimate.copied().files())
          .put("bytes", estimate.copied().bytes())
          .put("code", estimate.error().map(TrifoldException::code).orElse(null))
          .put("message", estimate.error().map(TrifoldException::getMessage).orElse(null));
    }
    return this;
  }

  public JsonLine readers(List<ReaderVerdict> verdicts) {
    ObjectNode all = fields.putObject("readers");
    for (ReaderVerdict verdict : verdicts) {
      ArrayNode causes =
          all.putObject(verdict.reader().label())
              .put("verdict", verdict.label())
              .putArray("causes");
      verdict
          .findings()
          .forEach(finding -> causes.add(finding.sentence(Reader.DEFAULT).toString()));
    }
    return this;
  }

  public JsonLine error(Optional<TrifoldException> error) {
    return text("code", error.map(TrifoldException::code))
        .text("message", error.map(TrifoldException::getMessage));
  }

  @Override
  public String toString() {
    return fields.toString();
  }
}
