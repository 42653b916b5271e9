package dev.trifold.cli.doctor;

import dev.trifold.delta.DeltaProvider;
import dev.trifold.delta.ScratchTable;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.SyncKeys;
import dev.trifold.job.TableJob;
import dev.trifold.parquet.ParquetFiles;
import dev.trifold.parquet.SharedFooters;
import dev.trifold.plugins.Format;
import dev.trifold.settings.Settings;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Syncs a scratch table, and so has a catalog create, update and remove its entries. */
final class CatalogTrials {
  private static final SyncOptions WITHOUT_FOOTERS =
      SyncKeys.options(Settings.NONE.with(SyncKeys.FOOTERS, false));

  private final SyncContext context;
  private final Location table;
  private final Publisher catalog;
  private final List<TargetRef> targets;

  CatalogTrials(TableJob job, Location table, Publisher catalog) {
    this.context = job.context();
    this.table = table;
    this.catalog = catalog;
    this.targets =
        Stream.of(Format.ICEBERG, Format.HUDI)
            .map(
                format ->
                    TargetRef.in(table, format.provider(), TargetSettings.REMEMBERED, context))
            .toList();
  }

  void run(String label, Trial.Listener report) {
    if (report.attempt(
        "catalog_create", "create a table in the " + label, () -> commitAndSync(0))) {
      report.attempt("catalog_update", "update it, and add a partition", () -> commitAndSync(1));
      report.attempt("catalog_delete", "remove it, as reset does", this::unpublish);
    } else {
      // The failure may have left an entry. A second one would only repeat its cause.
      Trial.Listener nobody = trial -> {};
      nobody.attempt("", "", this::unpublish);
    }
  }

  private void unpublish() {
    targets.forEach(target -> catalog.unpublish(target.place(), target.name()));
  }

  private void commitAndSync(long version) {
    ScratchTable.commit(context.storage(), table, version);
    for (TargetRef target : targets) {
      SyncResult result =
          new TargetSync(
                  new DeltaProvider().open(table, context),
                  new ParquetFiles(context, SharedFooters.NONE),
                  target,
                  List.of(catalog))
              .run(WITHOUT_FOOTERS);
      Optional<TrifoldException> error = result.error().or(result::catalogError);
      if (error.isPresent()) {
        throw error.get();
      }
    }
  }
}
