package dev.trifold.job.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Format;
import dev.trifold.plugins.Plugins;
import dev.trifold.spi.FolderClaim;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * A file in an output that names its source table and its target. Creating it, if absent, decides
 * whose it is.
 */
final class OutputClaim implements FolderClaim {
  private static final String NAME = TargetPlace.CLAIM;

  /** Starts a first line that names the target. A claim without one is Iceberg's. */
  private static final String TARGET_LINE = "target=";

  private final Location table;
  private final String target;
  private final Location folder;
  private final boolean lacksPrefix;
  private final Plugins plugins;
  private final Storage storage;
  private final Location file;

  OutputClaim(
      Location table,
      String target,
      Location folder,
      boolean lacksPrefix,
      Plugins plugins,
      Storage storage) {
    this.table = table;
    this.target = target;
    this.folder = folder;
    this.lacksPrefix = lacksPrefix;
    this.plugins = plugins;
    this.storage = InterceptedStorage.confined(storage, folder);
    this.file = folder.resolve(NAME);
  }

  @Override
  public void check() {
    if (lacksPrefix) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "The output counts the folders below a prefix, and "
              + table.display()
              + " was not found below one.",
          "Name the prefix instead of the table, or write its output without {1}.");
    }
    if (!isTaken()) {
      // Drafts and probes start with a dot. Another process may have taken it since the first look.
      boolean holdsFiles =
          storage.list(folder, "").stream()
              .anyMatch(entry -> !entry.name().startsWith(entry.isFolder() ? ".trifold-" : "."));
      if (holdsFiles && !isTaken()) {
        throw TrifoldException.failed(
            ErrorCode.OUTPUT_TAKEN,
            "The output " + folder.display() + " holds files that are not this table's.",
            "Choose an empty folder for each table, such as "
                + folder.resolve("{table}").display()
                + ".");
      }
    }
  }

  @Override
  public void take() {
    if (!isTaken()) {
      requireSafeSurroundings();
      String head = target.equals(Format.ICEBERG.label()) ? "" : TARGET_LINE + target + "\n";
      storage.createIfAbsent(file, (head + table).getBytes(UTF_8));
      check();
    }
  }

  @Override
  public void release() {
    if (isTaken()) {
      storage.delete(List.of(file));
      storage.delete(List.of(folder));
    }
  }

  /** Throws if it is another table's, or another target's. */
  private boolean isTaken() {
    String owner;
    try {
      owner = new String(storage.read(file), UTF_8);
    } catch (TrifoldException e) {
      if (e.kind() == TrifoldException.Kind.NOT_FOUND) {
        return false;
      }
      throw e;
    }
    String holder = Format.ICEBERG.label();
    if (owner.startsWith(TARGET_LINE) && owner.contains("\n")) {
      holder = owner.substring(TARGET_LINE.length(), owner.indexOf('\n'));
      owner = owner.substring(owner.indexOf('\n') + 1);
    }
    if (!owner.equals(table.toString())) {
      throw TrifoldException.failed(
          ErrorCode.OUTPUT_TAKEN,
          "The output " + folder.display() + " belongs to the table " + owner + ".",
          "Give each table its own, with {table} or {1} in it. To free this one, run trifold reset on that table with this output, even if the table is gone.");
    }
    if (!holder.equals(target)) {
      throw TrifoldException.failed(
          ErrorCode.OUTPUT_TAKEN,
          "The output %s holds this table's %s target, and two targets cannot share a folder."
              .formatted(folder.display(), holder),
          "Name %s as the target, or give %s another output.".formatted(holder, target));
    }
    return true;
  }

  private void requireSafeSurroundings() {
    if (table.equals(folder) || table.relativeTo(folder).isPresent()) {
      throw unsafe("holds the table itself");
    }
    Location outer = folder;
    while (!outer.path().isEmpty()) {
      outer = outer.parent();
      requireSafeBelow(outer);
    }
  }

  private void requireSafeBelow(Location outer) {
    if (unlessDenied(() -> storage.stat(outer.resolve(NAME)).isPresent())) {
      throw unsafe("lies inside " + outer.display() + ", which is another table's output");
    }
    for (SourceProvider source : plugins.sources()) {
      if (unlessDenied(() -> holdsTable(outer, source))) {
        requireSafeInside(outer, source);
      }
    }
  }

  /** A folder with a common name, such as metadata, proves no table. */
  private boolean holdsTable(Location outer, SourceProvider source) {
    return !storage.list(outer.resolve(source.metadataFolder()), "").isEmpty()
        && (SourceProvider.isHidden(source.metadataFolder()) || source.isTable(storage, outer));
  }

  private void requireSafeInside(Location outer, SourceProvider source) {
    List<String> folders = List.of(folder.relativeTo(outer).orElse("").split("/"));
    Location top = outer.resolve(folders.get(0));
    if (top.name().equals(source.metadataFolder())
        || plugins.targets().stream().anyMatch(kind -> kind.folderIn(outer).equals(top))) {
      throw unsafe("lies in " + top.display() + ", which is for that table's own metadata");
    }
    if (folders.stream().allMatch(source::cleansUp)) {
      throw unsafe(
          "lies inside the %s table %s, where %s would delete it"
              .formatted(source.title(), outer.display(), source.cleanUp()));
    }
  }

  /** Credentials may be limited to the output, so what they cannot see counts as absent. */
  private static boolean unlessDenied(BooleanSupplier isThere) {
    try {
      return isThere.getAsBoolean();
    } catch (TrifoldException e) {
      if (e.is(ErrorCode.ACCESS_DENIED)) {
        return false;
      }
      throw e;
    }
  }

  private TrifoldException unsafe(String why) {
    return TrifoldException.failed(
        ErrorCode.OUTPUT_UNSAFE,
        "The output " + folder.display() + " " + why + ".",
        "Choose a folder outside every table and every other output.");
  }
}
