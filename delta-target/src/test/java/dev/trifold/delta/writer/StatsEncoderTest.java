package dev.trifold.delta.writer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatsEncoderTest {
  @ParameterizedTest
  @CsvSource({
    "2026-03-01T00:00:00Z,        2026-03-01T00:00:00.000, 2026-03-01T00:00:00.000",
    "2026-12-31T23:59:59.999001Z, 2026-12-31T23:59:59.999, 2027-01-01T00:00:00.000",
    "1969-12-31T23:59:59.000001Z, 1969-12-31T23:59:59.000, 1969-12-31T23:59:59.001",
    "0001-01-01T00:00:00.020Z,    0001-01-01T00:00:00.020, 0001-01-01T00:00:00.020",
    "9999-12-30T01:02:03.004005Z, 9999-12-30T01:02:03.004, 9999-12-30T01:02:03.005"
  })
  void timestampBoundsAreWidenedToMilliseconds(Instant value, String lower, String upper)
      throws IOException {
    JsonNode stats = statsOfOneRow(value);

    assertThat(stats.at("/minValues/zoned").asText()).isEqualTo(lower + "Z");
    assertThat(stats.at("/maxValues/zoned").asText()).isEqualTo(upper + "Z");
    assertThat(stats.at("/minValues/local").asText()).isEqualTo(lower);
    assertThat(stats.at("/maxValues/local").asText()).isEqualTo(upper);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0000-12-31T00:00:00Z", "9999-12-31T23:59:59.999999Z", "+10000-01-01T00:00:00Z"})
  void aYearThatReadersCannotParseLeavesNoBounds(Instant value) throws IOException {
    JsonNode stats = statsOfOneRow(value);

    assertThat(stats.get("minValues")).isEmpty();
    assertThat(stats.get("maxValues")).isEmpty();
    assertThat(stats.get("nullCount")).hasSize(2);
  }

  private static JsonNode statsOfOneRow(Instant value) throws IOException {
    var schema =
        new Type.Struct(
            List.of(
                Type.Field.of("zoned", Type.Simple.TIMESTAMP),
                Type.Field.of("local", Type.Simple.TIMESTAMP_NTZ)));
    var state =
        new TableState(
            new Position("id", 0, Instant.EPOCH, ""),
            schema,
            List.of(),
            List.of(),
            Optional.empty(),
            Duration.ZERO,
            Set.of(),
            false);
    long micros = value.getEpochSecond() * 1_000_000 + value.getNano() / 1000;
    var column = new ColumnStats(micros, micros, 0L);
    var file =
        new DataFile(
            Location.of(Path.of("/table/a.parquet")),
            1,
            OptionalLong.of(1),
            List.of(),
            List.of(column, column),
            Optional.empty());
    return CommitHeader.JSON.readTree(
        new StatsEncoder(state, DeltaLayout.plain(schema, false)).encode(file));
  }
}
