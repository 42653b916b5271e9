package dev.trifold.hudi.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A Hudi table's base files. */
final class HudiSource implements Source {
  static final String FOLDER = ".hoodie";
  static final String TIMELINE = "timeline";

  private final Location table;
  private final boolean readOptimized;
  private final SyncContext context;
  private final Predicate<String> isCommit;
  private final HudiStates states = new HudiStates();

  HudiSource(
      Location table, boolean readOptimized, SyncContext context, Predicate<String> isCommit) {
    this.table = table;
    this.readOptimized = readOptimized;
    this.context = context;
    this.isCommit = isCommit;
  }

  static Optional<String> propertiesOf(Storage storage, Location table) {
    try {
      return Optional.of(
          new String(storage.read(table.resolve(FOLDER + "/hoodie.properties")), UTF_8));
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  static boolean areOurs(String properties) {
    return properties.lines().anyMatch(line -> line.startsWith(SourceTimeline.OUR_MARK + "="));
  }

  @Override
  public Location location() {
    return table;
  }

  @Override
  public boolean describesFiles() {
    return false;
  }

  /** No name tells the next commit's, so every poll lists the timeline. */
  @Override
  public Head poll(Optional<Head> lastSeen) {
    List<StoredFile> files = context.storage().list(table.resolve(FOLDER + "/" + TIMELINE), "");
    files = files.isEmpty() ? context.storage().list(table.resolve(FOLDER), "") : files;
    long recent =
        files.stream()
            .filter(file -> isCommit.test(file.name()))
            .mapToLong(file -> Fingerprint.of(file.name() + file.tag()).low())
            .sum();
    return lastSeen
        .filter(seen -> seen.recent() == recent && recent != 0)
        .orElseGet(
            () -> {
              SourceTimeline timeline = timeline();
              return new Head(
                  timeline.head(), timeline.timeOf(timeline.head()), timeline.tableId(), recent);
            });
  }

  @Override
  public SourceLog open(Optional<Position> synced) {
    return log();
  }

  @Override
  public TableState stateAt(Position position) {
    return states.at(position);
  }

  @Override
  public Audit audit(long version) {
    return log().audit(version);
  }

  private HudiLog log() {
    return new HudiLog(timeline(), this::timeline, states, readOptimized, context);
  }

  private SourceTimeline timeline() {
    return SourceTimeline.read(table, context.storage());
  }
}
