package dev.trifold.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationTest {
  private static final String[] PIECES = {
    "a", "Z", "0", " ", "%", "%25", "+", "=", ":", "#", "?", "é", "日", "😀", "_", "-"
  };

  @ParameterizedTest
  @CsvSource({
    "/a/b/, file:///a/b",
    "file:/a, file:///a",
    "file://localhost/a, file:///a",
    "S3A://lake/t//, s3://lake/t",
    "s3://lake, s3://lake",
    "ABFS://c@a.dfs.core.windows.net/t/, abfss://c@a.dfs.core.windows.net/t",
    "wasb://c@a.blob.core.windows.net, wasbs://c@a.blob.core.windows.net",
    "s3://lake/a b%20c, s3://lake/a b%20c"
  })
  void spellsEachPlaceOneWay(String text, String expected) {
    assertThat(Location.parse(text)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "wasb://c@A.blob.core.windows.net/f, abfss://c@a.dfs.core.windows.net, true",
    "abfss://c@a.dfs.core.windows.net/f, wasbs://c@a.blob.core.windows.net, true",
    "az://c/f, abfss://c@a.dfs.core.windows.net, true",
    "az://d/f, abfss://c@a.dfs.core.windows.net, false",
    "wasbs://c@b.blob.core.windows.net/f, abfss://c@a.dfs.core.windows.net, false",
    "wasbs://c@a.blob.core.chinacloudapi.cn/f, abfss://c@a.dfs.core.windows.net, false",
    "hdfs:/f, hdfs://node:9000, true",
    "hdfs://Node/f, hdfs://node:8020, true",
    "hdfs://node/f, hdfs://node:9000, false",
    "gs://lake/f, s3://lake, false"
  })
  void takesAnotherSpellingOnlyOfTheSameStore(String file, String root, boolean same) {
    assertThat(Location.parse(file).spelledLike(Location.parse(root + "/table")))
        .hasToString(same ? root + "/f" : file);
  }

  @Test
  void aColonInARelativeNameIsNoScheme() {
    assertThat(Location.isAbsolute("t=10:20/part.parquet")).isFalse();
    assertThat(Location.isAbsolute("a:b")).isFalse();
    assertThatThrownBy(() -> Location.parse("orders"))
        .hasMessageContaining("not an absolute location");
  }

  @Test
  void anyNameSurvivesPrintingParsingAndOneRoundOfEscaping() throws URISyntaxException {
    var random = new Random(7);
    Location table = Location.parse("s3://lake/table");
    for (int round = 0; round < 2000; round++) {
      String name =
          random
              .ints(1 + random.nextInt(8), 0, PIECES.length)
              .mapToObj(i -> PIECES[i])
              .collect(Collectors.joining());
      Location file = table.resolve(name);
      assertThat(Location.parse(file.toString())).isEqualTo(file).hasSameHashCodeAs(file);
      assertThat(file.relativeTo(table)).contains(name);
      assertThat(file.parent()).isEqualTo(table);
      assertThat(PercentEscapes.decode(new URI(null, null, "/" + name, null).toASCIIString()))
          .isEqualTo("/" + name);
    }
  }
}
