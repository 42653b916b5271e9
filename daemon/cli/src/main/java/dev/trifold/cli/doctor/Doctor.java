package dev.trifold.cli.doctor;

import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.SyncKeys;
import dev.trifold.job.TableJob;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.settings.Settings;
import dev.trifold.spi.SourceLog;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Tries what the sync of one table, or of the tables in one folder, would need. */
public final class Doctor {
  private final Clients clients;
  private final Settings settings;
  private final TableJob job;
  private final Storage storage;
  private final Trial.Listener report;

  private final String id = UUID.randomUUID().toString().substring(0, 8);

  public Doctor(Clients clients, Location place, Settings settings, Trial.Listener report) {
    this.clients = clients;
    // With a name of the user's, the scratch table would take a real table's entry.
    this.settings = settings.without(key -> key.matches("\\w+\\.\\w+_name"));
    this.job = clients.job(place, this.settings);
    this.storage = job.context().storage();
    this.report = report;
  }

  public void run() {
    List<Location> folders = new ArrayList<>();
    if (!report.attempt(
        "list", "list " + job.table().display(), () -> folders.addAll(foldersOfTargets()))) {
      return;
    }
    if (job.sources().detect().isPresent()) {
      report.attempt(
          "read", "read the table's newest version, and one of its data files", this::readTable);
    }
    List<Location> made = folders.stream().flatMap(Doctor::missingOnDisk).toList();
    try {
      tryWrites(folders);
    } finally {
      made.forEach(folder -> storage.delete(List.of(folder)));
    }
  }

  /** The folders that a write would make, innermost first. */
  private static Stream<Location> missingOnDisk(Location folder) {
    return Stream.iterate(
        folder,
        missing -> missing.isLocal() && !Files.exists(Path.of(missing.path())),
        Location::parent);
  }

  private void tryWrites(List<Location> folders) {
    String name = ".trifold-doctor-" + id;
    Location scratch = folders.get(0).resolve(name);
    if (new StoreTrials(storage, scratch).run(report)
        && report.attempt(
            "delete", "delete " + scratch.display(), () -> storage.deleteTree(scratch))) {
      try {
        tryCatalogs(scratch);
      } finally {
        storage.deleteTree(scratch);
      }
    }
    for (Location folder : folders.subList(1, folders.size())) {
      report.attempt(
          "write",
          "write and delete in " + folder.display(),
          () -> {
            storage.write(folder.resolve(name), new byte[0]);
            storage.delete(List.of(folder.resolve(name)));
          });
    }
  }

  /** Where the least policy lets a sync write. For a folder that is no table, that folder. */
  private List<Location> foldersOfTargets() {
    if (storage.list(job.table(), "").isEmpty()
        && job.table().isLocal()
        && !Files.isDirectory(Path.of(job.table().path()))) {
      throw TrifoldException.failed(
          ErrorCode.TABLE_MISSING, "The folder does not exist.", "Check the path.");
    }

    if (job.sources().detect().isEmpty() && job.output().isEmpty()) {
      return List.of(job.table());
    }
    return job
        .targetsFor(
            job.sources().provider(),
            settings.get(SyncKeys.to(clients.plugins())).orElse(List.of()))
        .stream()
        .map(target -> job.target(target).place().folder())
        .toList();
  }

  private void readTable() {
    SourceLog log = job.source().open(Optional.empty());
    try (Cursor<List<FileChange>> files = log.snapshot(log.head(), Detail.FILES).changes()) {
      for (Optional<List<FileChange>> batch = files.next();
          batch.isPresent();
          batch = files.next()) {
        for (FileChange change : batch.get()) {
          if (change instanceof FileChange.Added added) {
            storage.read(added.file().location(), 0, 1);
            return;
          }
        }
      }
    }
  }

  private void tryCatalogs(Location scratch) {
    List<CatalogDatabase> databases = clients.plugins().publishingTo(settings);
    for (int i = 0; i < databases.size(); i++) {
      new CatalogTrials(job, scratch.resolve(i + "/trifold_doctor_" + id), job.publishers().get(i))
          .run(databases.get(i).label(), report);
    }
  }
}
