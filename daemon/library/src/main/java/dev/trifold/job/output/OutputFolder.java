package dev.trifold.job.output;

import dev.trifold.catalog.NameTemplate;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Settings;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One table's output.
 *
 * @param template with its other placeholders still in it
 * @param settings say where the table was found, and what it is called there
 */
public record OutputFolder(Location table, Location template, Settings settings, Plugins plugins) {
  /** The placeholder that gives each target a folder of its own. */
  static final Pattern TARGET = Pattern.compile("\\{target}", Pattern.CASE_INSENSITIVE);

  /** A number that the table's path does not reach is left out, so one template fits any depth. */
  public Location folderOf(TargetProvider target) {
    String path =
        NameTemplate.fill(
            TARGET.matcher(template.path()).replaceAll(target.name()),
            NameTemplate.subject(table, settings),
            NameTemplate.prefixIn(settings),
            folder -> folder.orElse(""));
    return new Location(
        template.scheme(),
        template.authority(),
        path.replaceAll("/{2,}", "/").replaceFirst("/$", ""));
  }

  /** Whether it is one folder whatever the target, and so can hold only one. */
  public boolean isSingle() {
    return !TARGET.matcher(template.path()).find();
  }

  /** Whether the template counts the folders below a prefix, and the table has none. */
  public boolean lacksPrefix() {
    return NameTemplate.hasNumber(template.path())
        && NameTemplate.prefixIn(settings).flatMap(table::relativeTo).isEmpty();
  }

  /** Calls no store. Throws {@code USAGE} for a target that cannot move. */
  public TargetPlace placeOf(TargetProvider target, Location usual, Storage storage) {
    requireMovable(target);
    Location folder = folderOf(target);
    return new TargetPlace(
        table,
        folder,
        folder.equals(usual)
            ? Optional.empty()
            : Optional.of(
                new OutputClaim(table, target.name(), folder, lacksPrefix(), plugins, storage)));
  }

  /** Throws {@code USAGE} unless the template has a folder for each of these targets. */
  public static void requireRoom(Location template, List<TargetProvider> targets) {
    targets.forEach(OutputFolder::requireMovable);
    if (targets.size() > 1 && !TARGET.matcher(template.path()).find()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "The targets "
              + targets.stream().map(TargetProvider::name).collect(Collectors.joining(" and "))
              + " would share the output "
              + template.display()
              + ".",
          "Give each its own folder, as in " + template.resolve("{target}").display() + ".");
    }
  }

  private static void requireMovable(TargetProvider target) {
    if (!target.canMove()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "The "
              + target.name()
              + " target cannot move to an output: its readers look for the data files beside its metadata.",
          "Leave " + target.name() + " out of the targets, or sync it on its own with no output.");
    }
  }
}
