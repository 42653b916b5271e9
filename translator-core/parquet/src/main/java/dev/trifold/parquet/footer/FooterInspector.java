package dev.trifold.parquet.footer;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.Hazard;
import dev.trifold.model.Inspection;
import dev.trifold.model.TableState;
import dev.trifold.storage.Storage;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** Inspects the footers of one table's files. Safe for many threads. */
public final class FooterInspector {
  private record Views(String arrowSchema, boolean found) {}

  private final Storage storage;

  /** The files of one write share a schema, so the last verdict on one is kept. */
  private volatile SoftReference<FooterHazards> lastSchema = new SoftReference<>(null);

  private volatile SoftReference<Views> lastViews = new SoftReference<>(null);

  public FooterInspector(Storage storage) {
    this.storage = storage;
  }

  /** Takes whether the table goes by field ids. */
  public Inspection inspect(
      TableState state, DataFile file, ParquetFooter footer, boolean mappedById, Detail detail) {
    return begin(state, file, footer, mappedById, detail).run(detail);
  }

  /**
   * Like {@link #inspect}, with only the statistics that hold for a copy too.
   *
   * @param dropsRows whether the copy lacks some of the file's rows
   */
  public Inspection inspectForCopy(
      TableState state,
      DataFile file,
      ParquetFooter footer,
      boolean mappedById,
      boolean dropsRows) {
    return begin(state, file, footer, mappedById, Detail.STATISTICS).runForCopy(dropsRows);
  }

  private FooterInspection begin(
      TableState state, DataFile file, ParquetFooter footer, boolean mappedById, Detail detail) {
    FooterHazards columns = lastSchema.get();
    if (columns == null || !columns.holdFor(state.schema(), footer.metadata(), mappedById)) {
      columns = new FooterHazards(state.schema(), footer.metadata(), mappedById);
      lastSchema = new SoftReference<>(columns);
    }
    if (columns.isUnmapped()) {
      throw TrifoldException.unsupported(
          ErrorCode.NO_FIELD_IDS,
          file.location().display() + " has no field ids, and the table has no name mapping.",
          "Set the table property schema.name-mapping.default, or write the file again.");
    }
    List<Hazard> hazards = new ArrayList<>(columns.found());
    if (detail == Detail.STATISTICS && hasArrowViews(footer)) {
      hazards.add(new Hazard(Hazard.Kind.ARROW_VIEW, ""));
    }
    return new FooterInspection(storage, state, file, footer, columns, hazards);
  }

  private boolean hasArrowViews(ParquetFooter footer) {
    String schema = footer.property(ParquetFooter.ARROW_SCHEMA);
    if (schema == null) {
      return false;
    }
    Views views = lastViews.get();
    if (views == null || !views.arrowSchema().equals(schema)) {
      views = new Views(schema, ArrowSchema.hasViews(schema));
      lastViews = new SoftReference<>(views);
    }
    return views.found();
  }
}
