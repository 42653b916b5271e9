package dev.trifold.plugins;

import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.catalog.CatalogProvider;
import dev.trifold.delta.DeltaProvider;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.source.HudiSourceProvider;
import dev.trifold.iceberg.source.IcebergSourceProvider;
import dev.trifold.settings.Environment;
import dev.trifold.settings.LocationInput;
import dev.trifold.settings.Plugin;
import dev.trifold.settings.Section;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.store.StoreProvider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sources, stores, catalogs and targets that a process knows. Local disk is always there. */
public record Plugins(
    List<SourceProvider> sources,
    List<StoreProvider> stores,
    List<CatalogProvider> catalogs,
    List<TargetProvider> targets) {

  /** The built-in formats, with the stores and catalogs whose artifacts are on the class path. */
  public static Plugins installed(Environment environment) {
    return of(ServiceLoader.load(Plugin.class, Plugin.class.getClassLoader()), environment);
  }

  /** The built-in formats, with these stores and catalogs in the order of their names. */
  public static Plugins of(Iterable<Plugin> plugins, Environment environment) {
    List<String> targets = Stream.of(Format.values()).map(Format::label).toList();
    List<Section> sections = new ArrayList<>();
    plugins.forEach(plugin -> sections.add(plugin.create(environment, targets)));
    sections.sort(Comparator.comparing(Section::name));
    return new Plugins(
        List.of(new DeltaProvider(), new HudiSourceProvider(), new IcebergSourceProvider()),
        sections.stream()
            .filter(StoreProvider.class::isInstance)
            .map(StoreProvider.class::cast)
            .toList(),
        sections.stream()
            .filter(CatalogProvider.class::isInstance)
            .map(CatalogProvider.class::cast)
            .toList(),
        Stream.of(Format.values()).map(Format::provider).toList());
  }

  /** The table that a file stands for, if it is a source's metadata file. */
  public Optional<Location> tableOf(Location file) {
    return sources.stream()
        .filter(source -> source.isMetadataFile(file.name()))
        .findFirst()
        .map(source -> file.parent().parent());
  }

  public List<Section> sections() {
    return Stream.<Section>concat(stores.stream(), catalogs.stream()).toList();
  }

  /** Credentials that nobody takes would leave a default identity at work, unnoticed. */
  public void requireTaker(Object credentials) {
    if (sections().stream().noneMatch(section -> section.takes(credentials))) {
      throw TypedText.bad(
          "No store or catalog takes credentials of the class "
              + credentials.getClass().getName()
              + ".",
          "Give an AwsCredentialsProvider, a TokenCredential or GoogleCredentials, and add that cloud's artifact.");
    }
  }

  public List<String> targetNames() {
    return targets.stream().map(TargetProvider::name).toList();
  }

  /** Takes any letter case, and spaces around the name. */
  public TargetProvider target(String typed) {
    return targets.stream()
        .filter(target -> target.name().equalsIgnoreCase(typed.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                TrifoldException.usage(
                    ErrorCode.BAD_OPTION,
                    "'" + typed + "' is not a target.",
                    "Choose " + String.join(" or ", targetNames()) + "."));
  }

  /** Empty for local disk, and for a scheme that no store has. */
  public Optional<StoreProvider> storeOf(Location location) {
    return stores.stream().filter(store -> store.hasScheme(location.scheme())).findFirst();
  }

  /** The databases that a table with these settings is published in. */
  public List<CatalogDatabase> publishingTo(Settings settings) {
    return catalogs.stream()
        .flatMap(
            catalog ->
                catalog
                    .publishesTo(settings)
                    .map(name -> new CatalogDatabase(catalog, name))
                    .stream())
        .toList();
  }

  /** A table's place as a user typed it. */
  public Location locate(String typed) {
    return locate(typed, Path.of(""));
  }

  public Location locate(String typed, Path base) {
    Location location =
        LocationInput.resolve(
            typed,
            base,
            sources.stream()
                .map(SourceProvider::metadataFolder)
                .filter(SourceProvider::isHidden)
                .collect(Collectors.toSet()),
            remote ->
                storeOf(remote)
                    .ifPresentOrElse(
                        store -> store.checkLocation(remote),
                        () -> LocationInput.requirePlainBucket(remote)));
    return storeOf(location).map(store -> store.complete(location)).orElse(location);
  }
}
