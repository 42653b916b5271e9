package dev.trifold.catalog.hivetable;

import dev.trifold.catalog.EntryNames;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps one entry for each target of each table, in Glue or in a Hive Metastore. */
public final class HivePublisher implements Publisher {
  private final EntryNames names;
  private final String address;
  private final Supplier<HiveDatabase> connect;

  /**
   * Calls no catalog.
   *
   * @param address tells this catalog from others of its kind
   */
  public HivePublisher(EntryNames names, String address, Supplier<HiveDatabase> connect) {
    this.names = names;
    this.address = address;
    this.connect = connect;
  }

  @Override
  public String address() {
    return names.terms().name() + " " + address;
  }

  @Override
  public String entryName(Location table, String target) {
    return names.database() + "." + names.of(table, target);
  }

  @Override
  public void publish(Publication publication) {
    try (HiveDatabase database = connect.get()) {
      new EntryUpdate(database, names, publication).publish();
    }
  }

  @Override
  public void addPartitions(Publication publication) {
    try (HiveDatabase database = connect.get()) {
      new EntryUpdate(database, names, publication).addPartitions();
    }
  }

  @Override
  public void inspect(Publication publication) {
    try (HiveDatabase database = connect.get()) {
      new EntryUpdate(database, names, publication).inspect();
    }
  }

  @Override
  public Optional<String> unpublish(TargetPlace place, String target) {
    String name = names.of(place.table(), target);
    String label = names.label(name);
    try (HiveDatabase database = connect.get()) {
      Optional<HiveTable> ours =
          database
              .table(name)
              .filter(table -> OwnEntry.isRemovable(table, place, target, names.terms(), label));
      ours.ifPresent(HiveTable::delete);
      return ours.map(table -> label);
    }
  }
}
