package dev.trifold.iceberg.source;

import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.util.List;
import java.util.Optional;

/** An Iceberg table's main branch. */
final class IcebergSource implements Source {
  private final MetadataPointer pointer;
  private final SyncContext context;
  private final StorageFileIO io;
  private final IcebergStates states = new IcebergStates();

  IcebergSource(MetadataPointer pointer, SyncContext context) {
    this.pointer = pointer;
    this.context = context;
    this.io = new StorageFileIO(context.storage(), pointer.table());
  }

  @Override
  public Location location() {
    return pointer.table();
  }

  @Override
  public boolean describesFiles() {
    return false;
  }

  @Override
  public Head poll(Optional<Head> lastSeen) {
    StoredFile file = pointer.current();
    String tag = file.name() + " " + file.tag();
    return lastSeen
        .filter(seen -> seen.tag().equals(tag))
        .orElseGet(
            () -> {
              TableVersion newest = read(file);
              return new Head(newest.log().lastKey(), newest.time(), tag, 0);
            });
  }

  @Override
  public SourceLog open(Optional<Position> synced) {
    return new IcebergLog(read(pointer.current()), states, context);
  }

  @Override
  public TableState stateAt(Position position) {
    return states.at(position);
  }

  /** Iceberg's library is the only reader here. */
  @Override
  public Audit audit(long version) {
    return new Audit(List.of(), Optional.empty());
  }

  private TableVersion read(StoredFile file) {
    return TableVersion.read(file.location(), io);
  }
}
