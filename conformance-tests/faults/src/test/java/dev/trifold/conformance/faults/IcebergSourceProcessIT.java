package dev.trifold.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.iceberg.source.IcebergWriter;
import dev.trifold.plugins.Format;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Tag;

/** The kills and races of the Delta target, which follows an Iceberg table. */
@Tag("long")
class IcebergSourceProcessIT extends LocalProcessIT {
  @Override
  WatchedTable newTable(Location location, Random random) {
    return new Watched(location, random);
  }

  private final class Watched implements WatchedTable {
    private final Location location;
    private final Random random;
    private final IcebergWriter writer;
    private final List<DataFile> whole = new ArrayList<>();
    private final SortedMap<String, List<Long>> live = new TreeMap<>();
    private final List<SortedMap<String, List<Long>>> versions =
        new ArrayList<>(List.of(new TreeMap<>()));

    Watched(Location location, Random random) {
      this.location = location;
      this.random = random;
      this.writer = IcebergWriter.create(storage(), location, 2);
    }

    @Override
    public String title() {
      return "Iceberg";
    }

    @Override
    public List<Format> targets() {
      return List.of(Format.DELTA);
    }

    @Override
    public List<String> foldersOfOurs() {
      return List.of("_delta", "_delta/_delta_log");
    }

    @Override
    public long head() {
      return versions.size();
    }

    @Override
    public void commit() {
      int dice = whole.isEmpty() ? 0 : random.nextInt(4);
      if (dice < 2) {
        whole.add(writer.append("oslo", 1, 2, 3));
        live.put(pathOf(whole.get(whole.size() - 1)), List.of());
      } else if (dice == 2) {
        DataFile file = whole.remove(0);
        writer.table().newDelete().deleteFile(file).commit();
        live.remove(pathOf(file));
      } else {
        DataFile file = whole.remove(0);
        writer.table().newRowDelta().addDeletes(writer.positionDeletes(file, 1)).commit();
        live.put(pathOf(file), List.of(1L));
      }
      versions.add(new TreeMap<>(live));
    }

    @Override
    public List<Long> check() {
      if (!Folders.holdsATable(storage(), location, Format.DELTA)) {
        return List.of(-1L);
      }
      Contents seen =
          Contents.of(
              TargetRef.in(
                  location,
                  Format.DELTA.provider(),
                  TargetSettings.REMEMBERED,
                  new SyncContext(storage(), ParallelCalls.NONE, Clock.systemUTC())),
              location,
              List.of());
      assertThat(seen.files()).isEqualTo(versions.get((int) seen.version() - 1));
      return List.of(seen.version());
    }

    private String pathOf(DataFile file) {
      return Location.parse(file.location()).relativeTo(location).orElseThrow();
    }
  }
}
