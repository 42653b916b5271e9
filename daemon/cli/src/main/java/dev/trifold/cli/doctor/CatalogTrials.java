package dev.trifold.cli.doctor;

import dev.trifold.delta.DeltaProvider;
import dev.trifold.plugins.Format;
import java.util.List;
import dev.trifold.storage.Location;
import java.util.Optional;
import dev.trifold.parquet.ParquetFiles;
import java.util.function.Predicate;
import dev.trifold.spi.Publisher;
import dev.trifold.delta.ScratchTable;
import dev.trifold.settings.Settings;
import dev.trifold.parquet.SharedFooters;
import java.util.stream.Stream;
import dev.trifold.spi.SyncContext;
import dev.trifold.job.SyncKeys;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.job.TableJob;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.sync.TargetSync;
import dev.trifold.error.TrifoldException;
/** Syncs a scratch table, and so has a catalog create, update and remove its entries. */
final class CatalogTrials {
  private static final SyncOptions WITHOUT_FOOTERS = SyncKeys.options(Settings.NONE.with(SyncKeys.FOOTERS, false));

  private final SyncContext context;
  private final Location table;
  private final Publisher catalog;
  private final List<TargetRef> targets;

  CatalogTrials(TableJob job, Location table, Publisher catalog) {
    this.context = job.context();
    this.table = table;
    this.catalog = catalog;
    this.targets = Stream.of(Format.ICEBERG, Format.HUDI).map(format -> TargetRef.in(table, format.provider(), TargetSettings.REMEMBERED, context)).toList();
  }

  void run(String label, Predicate<Trial> report) {
    boolean created = report.test(Trial.of("catalog_create", "create a table in the " + label, () -> commitAndSync(0)));
    if (created) {
      report.test(Trial.of("catalog_update", "update it, and add a partition", () -> commitAndSync(1)));
    }
    // Also after a failure, which may have left one of the entries.
    Trial removal = Trial.of("catalog_delete", "remove it, as reset does", () -> targets.forEach(target -> catalog.unpublish(target.place(), target.name())));
    if (created) {
      report.test(removal);
    }
  }

  private void commitAndSync(long version) {
    ScratchTable.commit(context.storage(), table, version);
    for (TargetRef target : targets) {
      SyncResult result = new TargetSync(new DeltaProvider().open(table, context), new ParquetFiles(context, SharedFooters.NONE), target, List.of(catalog)).run(WITHOUT_FOOTERS);
      Optional<TrifoldException> error = result.error().or(result::catalogError);
      if (error.isPresent()) {
        throw error.get();
      }
    }
  }
}
