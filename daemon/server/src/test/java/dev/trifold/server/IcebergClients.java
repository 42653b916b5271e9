package dev.trifold.server;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.rest.RESTCatalog;

/** Iceberg's own REST client, pointed at a daemon. */
final class IcebergClients {
  private IcebergClients() {}

  static RESTCatalog catalog(Client daemon, Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(more);
    properties.put("uri", daemon.url() + "/iceberg");
    properties.put("io-impl", "org.apache.iceberg.inmemory.InMemoryFileIO");
    var catalog = new RESTCatalog();
    catalog.initialize("trifold", properties);
    return catalog;
  }
}
