package dev.trifold.parquet.copy;

import static dev.trifold.parquet.copy.CopyFixture.message;
import static dev.trifold.parquet.copy.CopyFixture.struct;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.spi.PlannedCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedSourceTest {
  @Test
  void damageThatOnlyGzipNoticesIsNeitherCopiedNorVerified(@TempDir Path folder)
      throws IOException {
    var files = new CopyFixture(folder);
    MessageType schema = message("required binary c;");
    // Gzip stores noise as it is, so that a damaged value still decodes.
    byte[] noise = new byte[2000];
    new Random(1).nextBytes(noise);
    var row = new SimpleGroup(schema).append("c", Binary.fromConstantByteArray(noise));
    files.write(
        schema,
        List.of(row, new SimpleGroup(schema).append("c", "deleted")),
        settings ->
            settings
                .withCompressionCodec(CompressionCodecName.GZIP)
                .withDictionaryEncoding(false)
                .withPageWriteChecksumEnabled(false));
    files.deleted.add(1L);
    PlannedCopy plan = files.plan(struct(Field.of("c", Simple.BINARY)));
    files.make(plan);

    byte[] source = Files.readAllBytes(files.sourcePath);
    source[new String(source, ISO_8859_1).indexOf(new String(noise, ISO_8859_1))] ^= 1;
    Files.write(files.sourcePath, source);

    for (ThrowingCallable use :
        List.<ThrowingCallable>of(() -> files.bytesOf(plan), () -> plan.differences(files.copy))) {
      assertThatThrownBy(use)
          .isInstanceOfSatisfying(
              TrifoldException.class, e -> assertThat(e.is(ErrorCode.DATA_FILE_DAMAGED)).isTrue())
          .hasMessageContaining("source.parquet");
    }
  }
}
