package dev.trifold.iceberg.source;

import dev.trifold.spi.Source;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.SourceSettings;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;

/** Apache Iceberg as a source. See docs/reference/sources.md. */
public final class IcebergSourceProvider implements SourceProvider {
  private final SourceSettings settings;

  public IcebergSourceProvider() {
    this(SourceSettings.NONE);
  }

  private IcebergSourceProvider(SourceSettings settings) {
    this.settings = settings;
  }

  @Override
  public String title() {
    return "Iceberg";
  }

  @Override
  public SourceProvider with(SourceSettings chosen) {
    return new IcebergSourceProvider(chosen);
  }

  @Override
  public String metadataFolder() {
    return MetadataPointer.FOLDER;
  }

  @Override
  public boolean isMetadataFile(String fileName) {
    return MetadataPointer.isMetadataFile(fileName);
  }

  /** A listing tells that there is a table, and never which of its versions is the current one. */
  @Override
  public boolean isTable(Storage storage, Location folder) {
    return (storage.stat(MetadataPointer.hintOf(folder)).isPresent()
            || MetadataPointer.hasMetadata(storage, folder))
        && storage.stat(folder.resolve(TargetPlace.CLAIM)).isEmpty();
  }

  @Override
  public Source open(Location table, SyncContext context) {
    return new IcebergSource(new MetadataPointer(table, settings.metadataFile(), context), context);
  }

  /** A writer makes the file first, and may then lose the commit in its catalog. */
  @Override
  public boolean isCommit(String fileName) {
    return isMetadataFile(fileName);
  }

  /** Spark's remove_orphan_files skips hidden folders, unless they may be a partition's. */
  @Override
  public boolean cleansUp(String folderName) {
    return !SourceProvider.isHidden(folderName) || folderName.contains("=");
  }

  @Override
  public String cleanUp() {
    return "expire_snapshots";
  }

  @Override
  public String compaction() {
    return "Run rewrite_data_files";
  }
}
