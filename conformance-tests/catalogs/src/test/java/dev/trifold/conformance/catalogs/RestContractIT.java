package dev.trifold.conformance.catalogs;

import dev.trifold.catalog.CatalogContract;
import dev.trifold.catalog.CatalogProvider;
import dev.trifold.catalog.rest.RestProvider;
import dev.trifold.plugins.Format;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A REST catalog keeps the promises of every catalog, against Iceberg's own servlet. */
class RestContractIT extends CatalogContract {
  private final IcebergRestServer server = new IcebergRestServer(this::storage);

  protected static List<Format> formats() {
    return List.of(Format.ICEBERG);
  }

  @BeforeEach
  void createNamespace() {
    server.catalog.createNamespace(Namespace.of(DATABASE));
  }

  @AfterEach
  void stopServer() throws Exception {
    server.close();
  }

  @Override
  protected CatalogProvider provider() {
    return new RestProvider(Environment.of(Map.of()));
  }

  @Override
  protected Settings settings() {
    return Keys.of("rest.uri", server.uri(), "rest.warehouse", IcebergRestServer.WAREHOUSE);
  }

  @Override
  protected Optional<Listing> listing(String name) {
    TableIdentifier table = TableIdentifier.of(DATABASE, name);
    return server
        .catalog
        .pointer(table)
        .map(
            pointer ->
                new Listing(
                    Optional.ofNullable(
                            server
                                .catalog
                                .loadTable(table)
                                .properties()
                                .get("trifold.delta-version"))
                        .map(Long::valueOf),
                    Long.toString(pointer.revision())));
  }

  @Override
  protected void registerDeltaTable(String name, Location table) {
    throw new AssertionError("An Iceberg catalog holds no Delta table.");
  }

  @Override
  protected void registerOtherTable(String name, Location table) {
    server
        .catalog
        .buildTable(TableIdentifier.of(DATABASE, name), new Schema())
        .withLocation(table.toString())
        .create();
  }

  @Override
  protected boolean holdsDeltaTables() {
    return false;
  }
}
