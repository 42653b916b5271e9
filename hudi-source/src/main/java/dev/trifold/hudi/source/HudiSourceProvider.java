package dev.trifold.hudi.source;

import dev.trifold.spi.Source;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.SourceSettings;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Apache Hudi as a source. See docs/reference/sources.md. */
public final class HudiSourceProvider implements SourceProvider {
  private static final Pattern COMPLETED =
      Pattern.compile("[0-9]{14,17}(_[0-9]{17})?\\.(commit|deltacommit|replacecommit|restore)");

  private final boolean readOptimized;

  public HudiSourceProvider() {
    this(false);
  }

  private HudiSourceProvider(boolean readOptimized) {
    this.readOptimized = readOptimized;
  }

  @Override
  public String title() {
    return "Hudi";
  }

  @Override
  public List<TargetProvider.Choice> choices() {
    return List.of(FileGroups.VIEW);
  }

  @Override
  public SourceProvider with(SourceSettings settings) {
    return new HudiSourceProvider(
        FileGroups.READ_OPTIMIZED.equals(settings.choices().get(FileGroups.VIEW.key())));
  }

  @Override
  public String metadataFolder() {
    return HudiSource.FOLDER;
  }

  /** Hudi's readers and writers take any other folder for a partition. */
  @Override
  public Location folderOf(TargetProvider target, Location table) {
    return table.resolve(HudiSource.FOLDER + "/.trifold/" + target.name());
  }

  @Override
  public boolean isTable(Storage storage, Location folder) {
    return HudiSource.propertiesOf(storage, folder)
        .filter(text -> !HudiSource.areOurs(text))
        .isPresent();
  }

  @Override
  public Source open(Location table, SyncContext context) {
    return new HudiSource(table, readOptimized, context, this::isCommit);
  }

  @Override
  public boolean isCommit(String fileName) {
    return COMPLETED.matcher(fileName).matches();
  }

  @Override
  public Optional<Location> tableOf(Location file) {
    return SourceProvider.super.tableOf(
        file.parent().name().equals(HudiSource.TIMELINE) ? file.parent() : file);
  }

  @Override
  public boolean cleansUp(String folderName) {
    return !folderName.equals(HudiSource.FOLDER);
  }

  @Override
  public String cleanUp() {
    return "the cleaner";
  }
}
