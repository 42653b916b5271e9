package dev.trifold.catalog.hive;

import dev.trifold.catalog.Breaker;
import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.ListedTable;
import dev.trifold.catalog.PublishingKeys;
import dev.trifold.catalog.hivetable.HiveDatabase;
import dev.trifold.catalog.hivetable.HivePublisher;
import dev.trifold.catalog.hivetable.HiveTable;
import dev.trifold.settings.Settings;
import dev.trifold.spi.Publisher;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Reaches any number of metastores. Each task has a connection of its own, since a Thrift client
 * serves one thread, and an idle connection holds one of the server's.
 */
final class MetastoreClients implements Catalog {
  private final Function<Settings, MetastoreAddress> addressIn;
  private final PublishingKeys keys;
  private final Map<MetastoreAddress, Breaker> breakers = new ConcurrentHashMap<>();

  MetastoreClients(Function<Settings, MetastoreAddress> addressIn, PublishingKeys keys) {
    this.addressIn = addressIn;
    this.keys = keys;
  }

  @Override
  public Publisher publisher(String database, Settings settings) {
    MetastoreAddress address = addressIn.apply(settings);
    return new HivePublisher(
        keys.names(database, settings), address.toString(), () -> open(address, database));
  }

  @Override
  public List<ListedTable> tables(String database, Set<String> formats, Settings settings) {
    try (HiveDatabase opened = open(addressIn.apply(settings), database)) {
      return opened.sources();
    }
  }

  @Override
  public Optional<ListedTable> table(String database, String name, Settings settings) {
    try (HiveDatabase opened = open(addressIn.apply(settings), database)) {
      return opened.table(name).flatMap(HiveTable::source);
    }
  }

  @Override
  public void close() {}

  private HiveDatabase open(MetastoreAddress address, String database) {
    Breaker breaker = breakers.computeIfAbsent(address, key -> new Breaker());
    return new MetastoreDatabase(new MetastoreConnection(address, breaker), database);
  }
}
