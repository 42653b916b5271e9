package dev.trifold.server.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadScopeTest {
  @ParameterizedTest
  @CsvSource({
    "s3://lake/t, s3://lake/t/_iceberg, s3://lake/t, s3://lake/t",
    "s3://lake/a/t, s3://lake/a/t_ice, s3://lake/a/t s3://lake/a/t_ice, s3://lake/a",
    "s3://lake/t, s3://lake-out/t, s3://lake/t s3://lake-out/t, s3://",
    "s3://lake/t, /disk/t, s3://lake/t, s3://lake/t",
    "gs://lake/t, s3://out/t, s3://out/t, s3://out/t"
  })
  void isTheTableAndItsTargetWhereverThatIs(
      String table, String target, String folders, String prefix) {
    var scope =
        ReadScope.of(
            new TargetPlace(Location.parse(table), Location.parse(target), Optional.empty()), "s3");

    assertThat(scope.folders()).map(Location::toString).containsExactly(folders.split(" "));
    assertThat(scope.prefix()).isEqualTo(prefix);
  }
}
