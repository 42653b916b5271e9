package dev.trifold.hudi.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.spi.SourceContract;
import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class HudiSourceContractTest extends SourceContract {
  private static final String PROPERTIES = ".hoodie/hoodie.properties";

  private HudiWriter writer;

  @Override
  protected SourceProvider provider() {
    return new HudiSourceProvider();
  }

  @Override
  protected void create() {
    writer = HudiWriter.create(storage, table);
  }

  @Override
  protected List<Location> append(int files) {
    return writer.append(Collections.nCopies(files, new byte[1]));
  }

  @Override
  protected void remove(Location file) {
    writer.remove(file);
  }

  @Test
  void takesOnlyTheNewestCommittedFileOfEachGroup() {
    List<Location> files = append(2);
    Location updated = writer.update(files.get(0), new byte[2]);
    writer.abandon(new byte[3]);

    assertThat(apply(head(), new HashSet<>())).containsExactlyInAnyOrder(updated, files.get(1));
  }

  @Test
  void refusesAVersionThatHasLostAFileOfItsNewestCommit() {
    storage.delete(append(2).subList(0, 1));

    assertThatThrownBy(() -> apply(head(), new HashSet<>()))
        .hasMessageContaining("which is missing");
  }

  @Test
  void doesWithoutTheIndexDefinitionsThatItsPropertiesName() {
    List<Location> files = append(2);
    setProperty("hoodie.table.index.defs.path=.hoodie/.index_defs/index.json");

    assertThat(apply(head(), new HashSet<>())).containsExactlyInAnyOrderElementsOf(files);
  }

  @Test
  void readsTheBackupOfPropertiesWhoseWriterDied() {
    List<Location> files = append(2);
    storage.write(table.resolve(PROPERTIES + ".backup"), storage.read(table.resolve(PROPERTIES)));
    storage.delete(List.of(table.resolve(PROPERTIES)));

    assertThat(apply(head(), new HashSet<>())).containsExactlyInAnyOrderElementsOf(files);
  }

  private void setProperty(String line) {
    Location file = table.resolve(PROPERTIES);
    storage.write(file, (new String(storage.read(file), UTF_8) + line + "\n").getBytes(UTF_8));
  }
}
