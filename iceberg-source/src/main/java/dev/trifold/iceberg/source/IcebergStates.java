package dev.trifold.iceberg.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.SchemaParser;

/** Gives the versions that share a schema one object for it. Safe for many threads. */
final class IcebergStates {
  private record Parsed(String schema, String nameMapping, Type.Struct columns) {}

  private volatile Optional<Parsed> last = Optional.empty();

  TableState at(Position position) {
    IcebergBookmark bookmark =
        IcebergBookmark.parse(position.bookmark())
            .orElseThrow(
                () ->
                    TrifoldException.failed(
                        ErrorCode.POSITION_DAMAGED,
                        "The target's sync position is not that of an Iceberg table.",
                        "Run trifold reset, then sync again."));
    Parsed parsed =
        last.filter(
                known ->
                    known.schema().equals(bookmark.schema())
                        && known.nameMapping().equals(bookmark.nameMapping()))
            .orElseGet(
                () ->
                    new Parsed(
                        bookmark.schema(),
                        bookmark.nameMapping(),
                        StorageFileIO.explained(
                            () ->
                                IcebergTypes.of(
                                    SchemaParser.fromJson(bookmark.schema()),
                                    bookmark.nameMapping()))));
    last = Optional.of(parsed);
    List<Type.Field> partitionBy =
        bookmark.partitionBy().stream()
            .flatMap(
                id ->
                    parsed.columns().fields().stream()
                        .filter(field -> field.id().orElseThrow() == id))
            .toList();
    return new TableState(
        position,
        parsed.columns(),
        partitionBy,
        List.of(),
        Optional.of(bookmark.comment()).filter(text -> !text.isEmpty()),
        Duration.ofMillis(bookmark.retentionMillis()),
        Set.of(),
        true);
  }
}
