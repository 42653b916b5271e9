package dev.trifold.server.iceberg;

import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Format;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.server.schedule.TargetView;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.List;
import java.util.Optional;

/** The Iceberg target of one running table. */
record IcebergTable(TableRunner runner) {
  /** Empty unless the table is meant to be synced to Iceberg. */
  static Optional<IcebergTable> of(TableRunner runner) {
    return runner.wantedTargets().stream()
        .filter(target -> target.name().equals(Format.ICEBERG.label()))
        .findFirst()
        .map(target -> new IcebergTable(runner));
  }

  /** Equal for tables in one bucket that is reached in one way, and for all local tables. */
  Object store() {
    Location table = runner.spec().location();
    return List.of(table.scheme(), table.authority(), runner.spec().settings().of(table.scheme()));
  }

  Storage storage() {
    return runner.job().context().storage();
  }

  TargetRef target() {
    return runner.job().target(Format.ICEBERG.provider());
  }

  /** What the daemon's own syncs know. Empty before its first poll. */
  Optional<TargetView> view() {
    return runner.view().targets().stream()
        .filter(target -> target.target().equals(Format.ICEBERG.label()))
        .findFirst();
  }

  /**
   * Asks the storage, so it also knows what another daemon or a command wrote a moment ago. It does
   * not say whose the file is.
   */
  Optional<StoredFile> newestFile() {
    return target().admin().newestMetadata();
  }

  StoredFile stat(Location file) {
    return storage().stat(file).orElseThrow(() -> TrifoldException.notFound(file));
  }
}
