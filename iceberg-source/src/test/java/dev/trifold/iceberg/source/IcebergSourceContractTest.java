package dev.trifold.iceberg.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.spi.Source;
import dev.trifold.spi.SourceContract;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;

class IcebergSourceContractTest extends SourceContract {
  private IcebergWriter writer;

  @Override
  protected SourceProvider provider() {
    return new IcebergSourceProvider();
  }

  @Override
  protected void create() {
    writer = IcebergWriter.create(storage, table, 2);
  }

  @Override
  protected List<Location> append(int files) {
    List<DataFile> written = Stream.generate(() -> writer.write("oslo", 1)).limit(files).toList();
    AppendFiles append = writer.table().newAppend();
    written.forEach(append::appendFile);
    append.commit();
    return written.stream().map(file -> Location.parse(file.location())).toList();
  }

  @Override
  protected void remove(Location file) {
    writer.table().newDelete().deleteFile(file.toString()).commit();
  }

  @Test
  void neverTakesTheNewestFileOfAListingForTheCurrentOne() {
    append(1);
    storage.delete(List.of(MetadataPointer.hintOf(table)));

    assertThatThrownBy(() -> open().poll(Optional.empty()))
        .hasMessageContaining("only its catalog knows");
  }

  @Test
  void goesPastAHintThatItsWriterFailedToUpdate() {
    append(1);
    append(1);
    storage.write(MetadataPointer.hintOf(table), "1\n".getBytes(UTF_8));

    assertThat(open().poll(Optional.empty()).version()).isEqualTo(3);
  }

  private Source open() {
    return provider().open(table, new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC()));
  }
}
