package dev.trifold.parquet;

import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.Inspection;
import dev.trifold.model.TableState;
import dev.trifold.parquet.copy.ParquetCopy;
import dev.trifold.parquet.footer.FooterDecoder;
import dev.trifold.parquet.footer.FooterInspector;
import dev.trifold.parquet.footer.StoredFooter;
import dev.trifold.spi.DataFiles;
import dev.trifold.spi.PlannedCopy;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;

/** One table's Parquet files, as one of its targets reads them. */
public final class ParquetFiles implements DataFiles {
  private final SyncContext context;
  private final SharedFooters footers;
  private final FooterInspector inspector;
  private final FooterDecoder decoder = new FooterDecoder();

  /** Stands for this instance among those that share footers, and keeps nothing of it alive. */
  private final Object identity = new Object();

  public ParquetFiles(SyncContext context, SharedFooters footers) {
    this.context = context;
    this.footers = footers;
    this.inspector = new FooterInspector(context.storage());
  }

  @Override
  public boolean exists(Location file) {
    return context.storage().stat(file).isPresent();
  }

  @Override
  public Inspection inspect(TableState state, DataFile file, Detail detail) {
    return footerOf(state, file)
        .use(
            decoder,
            0,
            footer -> inspector.inspect(state, file, footer, state.mappedById(), detail));
  }

  @Override
  public PlannedCopy planCopy(TableState state, DataFile file, CopyLayout layout) {
    return ParquetCopy.plan(
        context.storage(), inspector, state, file, layout, footerOf(state, file), decoder);
  }

  private StoredFooter footerOf(TableState state, DataFile file) {
    return footers.read(identity, context, state.position().tableId(), file);
  }
}
