package dev.trifold.hudi.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** Gives the versions that share a schema one object for it. Safe for many threads. */
final class HudiStates {
  /** The cleaner counts commits, and by default takes a file after ten. */
  private static final Duration USUAL_RETENTION = Duration.ofDays(1);

  private record Parsed(String schema, Type.Struct columns) {}

  private volatile Optional<Parsed> last = Optional.empty();

  TableState at(Position position) {
    HudiBookmark bookmark =
        HudiBookmark.parse(position.bookmark())
            .orElseThrow(
                () ->
                    TrifoldException.failed(
                        ErrorCode.POSITION_DAMAGED,
                        "The target's sync position is not that of a Hudi table.",
                        "Run trifold reset, then sync again."));
    Parsed parsed =
        last.filter(known -> known.schema().equals(bookmark.schema()))
            .orElseGet(
                () ->
                    new Parsed(
                        bookmark.schema(),
                        SourceTimeline.explained(
                            () ->
                                AvroTypes.of(
                                    new Schema.Parser(NameValidator.NO_VALIDATION)
                                        .setValidateDefaults(false)
                                        .parse(bookmark.schema())))));
    last = Optional.of(parsed);
    List<Type.Field> partitionBy =
        bookmark.partitionFields().stream()
            .flatMap(name -> PartitionPaths.columnOf(name, parsed.columns()).stream())
            .toList();
    return new TableState(
        position,
        parsed.columns(),
        partitionBy,
        AvroTypes.META_COLUMNS,
        Optional.empty(),
        USUAL_RETENTION,
        bookmark.partitionFields().isEmpty() ? Set.of() : Set.of("delta"),
        false);
  }
}
