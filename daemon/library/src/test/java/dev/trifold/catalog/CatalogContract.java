package dev.trifold.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.trifold.delta.TestTable;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Jobs;
import dev.trifold.job.TableJob;
import dev.trifold.plugins.Format;
import dev.trifold.settings.Settings;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.Publisher.Publication;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.TargetSync;
import dev.trifold.testing.FakeClock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every {@link Catalog} promises. Each test starts with an empty {@link #DATABASE}. */
public abstract class CatalogContract {
  protected static final String DATABASE = "sales";

  /**
   * An entry, as another client of the catalog reads it.
   *
   * @param deltaVersion empty unless Trifold wrote the entry
   * @param revision differs after any write, even one of equal content
   */
  public record Listing(Optional<Long> deltaVersion, String revision) {}

  private final FakeClock clock = new FakeClock();
  private final Storage storage = new MemoryStorage(clock);
  private Catalog catalog;
  private Publisher publisher;
  private TestTable orders;

  protected abstract CatalogProvider provider();

  /** What it takes to reach the catalog. Entries must get their default names. */
  protected abstract Settings settings();

  protected abstract Optional<Listing> listing(String name);

  protected abstract void registerDeltaTable(String name, Location table);

  /** Registers a table that is neither Delta nor ours. */
  protected abstract void registerOtherTable(String name, Location table);

  /** The formats that the catalog has entries for. A subclass may hide this with fewer. */
  protected static List<Format> formats() {
    return Jobs.FORMATS;
  }

  /** Where the tables are, for a catalog that reads their metadata. */
  protected final Storage storage() {
    return storage;
  }

  @BeforeEach
  void openCatalog() {
    catalog = provider().open();
    publisher = catalog.publisher(DATABASE, settings());
    orders = create("s3://lake/orders");
  }

  @AfterEach
  void closeCatalog() {
    catalog.close();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void namesEachCommitThatItIsGiven(Format format) {
    publisher.publish(sync(orders, format));
    assertThat(versionOf(format)).contains(1L);

    orders.append(1);
    publisher.publish(sync(orders, format));

    assertThat(versionOf(format)).contains(2L);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void publishingACommitAgainWritesNothing(Format format) {
    publisher.publish(sync(orders, format));
    Listing before = entry(format).orElseThrow();

    catalog.publisher(DATABASE, settings()).publish(sync(orders, format));

    assertThat(entry(format)).contains(before);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aLatePublicationNeverMovesTheEntryBack(Format format) {
    Publication late = sync(orders, format);
    orders.append(1);
    publisher.publish(sync(orders, format));
    Listing before = entry(format).orElseThrow();

    publisher.publish(late);

    assertThat(entry(format)).contains(before);
    assertThatCode(() -> publisher.inspect(late)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void followsATableThatWasMadeAgainThoughItsVersionIsLower(Format format) {
    orders.append(1);
    Publication dropped = sync(orders, format);
    publisher.publish(dropped);
    storage.deleteTree(orders.location());

    publisher.publish(sync(create("s3://lake/orders"), format));
    publisher.publish(dropped);

    assertThat(versionOf(format)).contains(1L);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void neverWritesOverAnEntryThatSomeoneElseMade(Format format) {
    registerOtherTable(nameOf(format), orders.location());

    assertRefusesAndKeepsTheEntry(sync(orders, format), format);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void neverWritesOverTheEntryOfAnotherTableWithTheSameName(Format format) {
    publisher.publish(sync(orders, format));
    TestTable other = create("s3://lake/eu/orders");
    other.append(1);

    assertRefusesAndKeepsTheEntry(sync(other, format), format);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void inspectingTellsWhatIsMissingOrBehindAndChangesNothing(Format format) {
    Publication first = sync(orders, format);
    assertThatThrownBy(() -> publisher.inspect(first)).isInstanceOf(TrifoldException.class);
    assertThat(entry(format)).isEmpty();

    publisher.publish(first);
    Listing before = entry(format).orElseThrow();
    assertThatCode(() -> publisher.inspect(first)).doesNotThrowAnyException();
    orders.append(1);
    Publication second = sync(orders, format);

    assertThatThrownBy(() -> publisher.inspect(second)).isInstanceOf(TrifoldException.class);
    assertThat(entry(format)).contains(before);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void followsATargetThatWasReset(Format format) {
    sync(orders, format);
    orders.append(1);
    publisher.publish(sync(orders, format));
    target(orders, format).admin().reset();
    orders.append(1);

    publisher.publish(sync(orders, format));

    assertThat(versionOf(format)).contains(3L);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void unpublishesItsOwnEntryOnceThoughTheTableIsGone(Format format) {
    publisher.publish(sync(orders, format));
    storage.deleteTree(orders.location());
    TargetPlace place = target(orders, format).place();

    assertThat(publisher.unpublish(place, format.label()).orElseThrow()).contains(nameOf(format));

    assertThat(entry(format)).isEmpty();
    assertThat(publisher.unpublish(place, format.label())).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void neverUnpublishesAnEntryThatSomeoneElseMade(Format format) {
    registerOtherTable(nameOf(format), orders.location());

    assertThat(publisher.unpublish(target(orders, format).place(), format.label())).isEmpty();

    assertThat(entry(format)).isPresent();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void neverUnpublishesTheEntryOfAnotherTableWithTheSameName(Format format) {
    publisher.publish(sync(orders, format));
    TargetPlace other = target(create("s3://lake/eu/orders"), format).place();

    assertThat(publisher.unpublish(other, format.label())).isEmpty();

    assertThat(versionOf(format)).contains(1L);
  }

  @Test
  void neverUnpublishesTheEntryOfTheSameTableInAnotherFolder() {
    publisher.publish(sync(orders, Format.ICEBERG));
    var elsewhere =
        new TargetPlace(orders.location(), Location.parse("s3://views/orders"), Optional.empty());

    assertThat(publisher.unpublish(elsewhere, "iceberg")).isEmpty();

    assertThat(versionOf(Format.ICEBERG)).contains(1L);
  }

  @Test
  void everyClientKnowsAnEntryByTheSameNameAndAnotherByAnother() {
    try (Catalog second = provider().open()) {
      Publisher same = second.publisher(DATABASE, settings());
      String name = publisher.entryName(orders.location(), "iceberg");

      assertThat(same.address()).isEqualTo(publisher.address());
      assertThat(same.entryName(orders.location(), "iceberg")).isEqualTo(name);
      assertThat(second.publisher("other", settings()).entryName(orders.location(), "iceberg"))
          .isNotEqualTo(name);
    }
  }

  @Test
  void listsTheDeltaTablesAndNoTargetOfOurs() {
    assumeTrue(holdsDeltaTables());
    Location trips = Location.parse("s3://lake/trips");
    registerDeltaTable("trips", trips);
    registerDeltaTable("trips_again", trips);
    registerDeltaTable("stops", Location.parse("s3://lake/stops"));
    registerOtherTable("plain", Location.parse("s3://lake/plain"));
    Jobs.FORMATS.stream().forEach(format -> publisher.publish(sync(orders, format)));

    assertThat(
            catalog.tables(DATABASE, Set.of("delta", "iceberg", "hudi"), settings()).stream()
                .map(table -> table.format() + " " + table.folder().name())
                .distinct())
        .containsExactlyInAnyOrder("delta trips", "delta stops");
  }

  protected boolean holdsDeltaTables() {
    return true;
  }

  private void assertRefusesAndKeepsTheEntry(Publication publication, Format format) {
    Listing before = entry(format).orElseThrow();
    for (Consumer<Publication> call :
        List.<Consumer<Publication>>of(publisher::publish, publisher::inspect)) {
      assertThatThrownBy(() -> call.accept(publication))
          .isInstanceOfSatisfying(
              TrifoldException.class,
              e -> {
                assertThat(e.kind()).isEqualTo(TrifoldException.Kind.FAILED);
                assertThat(e.problem()).contains(nameOf(format));
                assertThat(e.remedy()).isNotEmpty();
              });
    }
    assertThat(entry(format)).contains(before);
  }

  /** A partitioned table at version 1. */
  private TestTable create(String location) {
    TestTable table = TestTable.createPartitioned(storage, Location.parse(location));
    table.append(3);
    return table;
  }

  /** Syncs without telling the catalog, and gives what it would have been told. */
  private Publication sync(TestTable table, Format format) {
    TargetSync sync = job(table).open(format.provider());
    assertThat(sync.run(SyncOptions.DEFAULT).error()).isEmpty();
    return sync.publication().orElseThrow();
  }

  private TargetRef target(TestTable table, Format format) {
    return job(table).target(format.provider());
  }

  private TableJob job(TestTable table) {
    var context = new SyncContext(storage, ParallelCalls.NONE, clock);
    return Jobs.of(table.location(), TargetSettings.REMEMBERED, context);
  }

  private Optional<Listing> entry(Format format) {
    return listing(nameOf(format));
  }

  private Optional<Long> versionOf(Format format) {
    return entry(format).flatMap(Listing::deltaVersion);
  }

  private static String nameOf(Format format) {
    return "orders_" + format.label().replace('-', '_');
  }
}
