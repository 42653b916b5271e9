package dev.trifold.job;

import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.spi.SourceLog;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The files of a source that still hold deleted rows. Only its format's own commands can erase
 * those.
 *
 * @param withVectors live files, some of whose rows a deletion vector hides
 * @param unvacuumed the data and change files in the table's folder that are not live
 */
public record DeletedRows(List<Location> withVectors, List<Location> unvacuumed) {
  /** Reads the newest version, and lists the table's folders. */
  public static DeletedRows in(TableJob job) {
    SourceLog log = job.source().open(Optional.empty());
    var live = new FingerprintSet();
    var found = new DeletedRows(new ArrayList<>(), new ArrayList<>());
    log.snapshot(log.head(), Detail.FILES)
        .changes()
        .drain(
            batch -> {
              for (FileChange change : batch) {
                DataFile file = ((FileChange.Added) change).file();
                live.add(Fingerprint.of(file.location()));
                if (file.deletedRows() > 0) {
                  found.withVectors.add(file.location());
                }
              }
            });
    List<Location> folders = List.of(job.table());
    while (!folders.isEmpty()) {
      List<Location> deeper = new ArrayList<>();
      job.context()
          .ioExecutor()
          .ahead(folders, folder -> job.context().storage().list(folder, ""))
          .forEachRemaining(
              entries -> {
                for (StoredFile entry : entries) {
                  if (entry.isFolder() && job.sources().provider().cleansUp(entry.name())) {
                    deeper.add(entry.location());
                  } else if (!entry.isFolder()
                      && entry.name().endsWith(".parquet")
                      && !live.contains(Fingerprint.of(entry.location()))) {
                    found.unvacuumed.add(entry.location());
                  }
                }
              });
      folders = deeper;
    }
    return found;
  }
}
