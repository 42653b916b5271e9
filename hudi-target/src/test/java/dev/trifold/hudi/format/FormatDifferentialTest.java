package dev.trifold.hudi.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.model.Position;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.common.util.JsonUtils;
import org.junit.jupiter.api.Test;

/** Holds what we encode or decode ourselves against Hudi's and Avro's libraries. */
class FormatDifferentialTest {
  private final Random random = new Random(23);

  @Test
  void aCleanIsWhatAvrosFileWriterWritesAndHasTheSizeThatSyncsExpect() throws IOException {
    String floor = Instants.next(time(), "");
    byte[] ours = CleanFile.encode(floor);

    var avros = new ByteArrayOutputStream();
    try (var in =
            new DataFileStream<GenericRecord>(
                new ByteArrayInputStream(ours), new GenericDatumReader<>());
        var out = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>())) {
      GenericRecord clean = in.next();
      assertThat(clean.get("earliestCommitToRetain")).hasToString(floor);
      out.create(in.getSchema(), avros, Arrays.copyOfRange(ours, ours.length - 16, ours.length))
          .append(clean);
    }
    assertThat(ours).isEqualTo(avros.toByteArray()).hasSize(CleanFile.BYTES);
  }

  @Test
  void aBlankCommitIsHudisEmptyOne() throws IOException {
    var empty = new HoodieCommitMetadata();
    empty.setOperationType(WriteOperationType.UNKNOWN);
    ObjectMapper json = JsonUtils.getObjectMapper();

    assertThat((Object) json.readTree(CommitFile.blank()))
        .isEqualTo(json.readTree(empty.toJsonString()));
  }

  @Test
  void aCommitIsWrittenAndReadAsHudisModelDoesIt() throws IOException {
    Storage storage = new MemoryStorage(Clock.systemUTC());
    Location file = Location.parse("s3://lake/t/.hoodie/1.replacecommit");
    for (int round = 0; round < 30; round++) {
      var header =
          new CommitFile.Header(
              new Position(
                  text(),
                  round,
                  time(),
                  text(),
                  random.nextBoolean(),
                  text(),
                  random.nextBoolean()),
              text());
      var commit = new CommitFile();
      var model = new HoodieReplaceCommitMetadata();
      model.setOperationType(WriteOperationType.UNKNOWN);
      for (int i = 0; i < round; i++) {
        var path = new DataPath(text(), text() + i);
        commit.hide(path);
        model.addReplaceFileId(path.folder(), path.name());
      }
      byte[] content = commit.encode(header);
      storage.write(file, content);

      var hudis = JsonUtils.getObjectMapper().readValue(content, HoodieReplaceCommitMetadata.class);
      hudis.getExtraMetadata().forEach(model::addMetadata);
      assertThat((Object) JsonUtils.getObjectMapper().readTree(content))
          .isEqualTo(JsonUtils.getObjectMapper().readTree(model.toJsonString()));
      Map<String, List<String>> hidden = new HashMap<>();
      CommitFile.forEachHidden(
          content,
          path ->
              hidden.computeIfAbsent(path.folder(), folder -> new ArrayList<>()).add(path.name()));
      assertThat(hidden).isEqualTo(hudis.getPartitionToReplaceFileIds());

      assertThat(CommitFile.readHeader(storage, file)).contains(header);
      assertThat(hudis.getMetadata("schema")).isEqualTo(header.schema());
      // So that a header is found without reading the names.
      assertThat(new String(content, UTF_8))
          .containsSubsequence("extraMetadata", "partitionToReplaceFileIds");
    }
  }

  @Test
  void anInstantIsWhatHudiWouldCallThatTime() {
    for (int round = 0; round < 1000; round++) {
      Instant time = time();
      assertThat(Instants.next(time, ""))
          .isEqualTo(
              HoodieInstantTimeGenerator.getInstantFromTemporalAccessor(
                  LocalDateTime.ofInstant(time, ZoneOffset.UTC)));
    }
  }

  private Instant time() {
    return Instant.ofEpochMilli(random.nextLong(1L << 42));
  }

  private String text() {
    return List.of("", "day=1", "a \"b\"\n", "é/😀\\").get(random.nextInt(4));
  }
}
