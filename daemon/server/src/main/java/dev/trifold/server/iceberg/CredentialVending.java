package dev.trifold.server.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.config.TableSpec;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.server.http.HttpError;
import dev.trifold.server.http.Reply;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.SchedulerContext;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.server.tables.RunningTables;
import dev.trifold.settings.Settings;
import dev.trifold.spi.TargetPlace;
import dev.trifold.store.CredentialVendor;
import dev.trifold.store.CredentialVendor.Lease;
import dev.trifold.store.VendingStore;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives the readers of a table credentials for its files, if its settings say so. */
public final class CredentialVending implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CredentialVending.class);

  /**
   * Credentials as the REST spec's {@code StorageCredential}.
   *
   * @param expires tells these credentials from the next, without their secrets
   */
  record Vended(ObjectNode json, Instant expires) {
    @Override
    public String toString() {
      return "credentials until " + expires;
    }
  }

  private final RunningTables lake;
  private final SchedulerContext scheduling;
  private final Map<Settings, CredentialVendor> vendors = new ConcurrentHashMap<>();

  /** A table whose settings change gets a new runner, and so new credentials. */
  private final Map<TableRunner, LeaseCache> leases =
      Collections.synchronizedMap(new WeakHashMap<>());

  public CredentialVending(RunningTables lake, SchedulerContext scheduling) {
    this.lake = lake;
    this.scheduling = scheduling;
  }

  /** Empty unless vending is set up for the table. */
  Optional<Vended> vend(IcebergTable table) {
    return vendorOf(table)
        .map(
            store ->
                vend(table.runner(), store, ReadScope.of(table.target().place(), store.scheme())));
  }

  /** Whether the settings have the catalog vend credentials for a table. Calls no store. */
  public boolean isOnFor(TableRunner runner) {
    return IcebergTable.of(runner).filter(this::isOnFor).isPresent();
  }

  boolean isOnFor(IcebergTable table) {
    return vendorOf(table).isPresent();
  }

  private Optional<VendingStore> vendorOf(IcebergTable table) {
    TargetPlace place = table.target().place();
    return Stream.of(place.table(), place.folder())
        .flatMap(folder -> lake.config().plugins().storeOf(folder).stream())
        .filter(VendingStore.class::isInstance)
        .map(VendingStore.class::cast)
        .filter(store -> store.vends(table.runner().spec().settings()))
        .findFirst();
  }

  @Override
  public void close() {
    vendors.values().forEach(CredentialVendor::close);
  }

  private Vended vend(TableRunner runner, VendingStore store, ReadScope scope) {
    // The cache must not hold the runner, or its entry would never go.
    TableSpec spec = runner.spec();
    Lease lease;
    try {
      lease =
          leases
              .computeIfAbsent(
                  runner,
                  key -> new LeaseCache(() -> issue(spec, store, scope), scheduling.clock()))
              .get();
    } catch (TrifoldException e) {
      throw new HttpError(
          e.kind() == TrifoldException.Kind.TRANSIENT ? 503 : HttpError.NOT_RETRIED, e);
    }
    ObjectNode json = Reply.object().put("prefix", scope.prefix());
    ObjectNode config = json.putObject("config");
    lease.properties().forEach(config::put);
    // Clients resolve it against the catalog's URI, which is right behind any proxy too.
    config.put(
        "client.refresh-credentials-endpoint",
        "v1/namespaces/%s/tables/%s/credentials"
            .formatted(encoded(spec.namespace()), encoded(spec.name())));
    return new Vended(json, lease.expires());
  }

  private Lease issue(TableSpec spec, VendingStore store, ReadScope scope) {
    try {
      requireNoOtherTableIn(scope, spec);
      Lease lease =
          vendors
              .computeIfAbsent(spec.settings().of(store.name()), store::openVendor)
              .issue(scope.folders());
      LOG.debug("{}: vending {}.", spec.location().display(), lease);
      return lease;
    } catch (TrifoldException e) {
      LOG.warn("{}: {}", spec.location().display(), e.getMessage());
      scheduling
          .observer()
          .failed(ErrorRecord.of(e, Optional.empty(), scheduling.clock().instant()));
      throw e;
    }
  }

  /** The other table is not named, since the reader's token may not see it. */
  private void requireNoOtherTableIn(ReadScope scope, TableSpec spec) {
    boolean nested =
        lake.tables().stream()
            .filter(other -> !other.spec().location().equals(spec.location()))
            .map(other -> new IcebergTable(other).target().place())
            .anyMatch(other -> scope.covers(other.table()) || scope.covers(other.folder()));
    if (nested) {
      throw TrifoldException.failed(
          ErrorCode.CANNOT_VEND,
          "No credentials can be limited to "
              + spec.qualifiedName()
              + ": another table lies inside its folders.",
          "Move that table, or turn vending off for this one.");
    }
  }

  private static String encoded(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }
}
