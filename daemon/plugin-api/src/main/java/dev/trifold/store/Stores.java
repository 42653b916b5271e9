package dev.trifold.store;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Settings;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.storage.TaggedBytes;
import java.io.InputStream;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/**
 * Every store that Trifold can open, chosen by a location's scheme. A client is made on first use,
 * so that work on local disk loads no cloud's library.
 */
public final class Stores implements Storage, AutoCloseable {
  private final List<StoreProvider> providers;
  private final Function<StoreProvider, Storage> opener;
  private final Function<Location, Optional<Storage>> others;
  private final Storage local = new LocalStorage();
  private final Map<String, Storage> byScheme = new ConcurrentHashMap<>();

  public Stores(List<StoreProvider> providers, Settings settings) {
    this(providers, provider -> provider.open(settings), location -> Optional.empty());
  }

  private Stores(
      List<StoreProvider> providers,
      Function<StoreProvider, Storage> opener,
      Function<Location, Optional<Storage>> others) {
    this.providers = providers;
    this.opener = opener;
    this.others = others;
  }

  /** Reaches one folder with a catalog's credentials, and all else through these stores. */
  public Stores leasing(
      Location folder, Settings settings, Supplier<CredentialVendor.Lease> lease) {
    return new Stores(
        providers,
        provider -> provider.open(settings, lease),
        location ->
            location.equals(folder) || location.relativeTo(folder).isPresent()
                ? Optional.empty()
                : Optional.of(this));
  }

  /** Completes "Use". */
  public static String choices(List<StoreProvider> providers) {
    return "a local path"
        + providers.stream()
            .map(store -> " or " + store.locationHint())
            .collect(Collectors.joining());
  }

  @Override
  public InputStream open(Location file) {
    return storeOf(file).open(file);
  }

  @Override
  public byte[] read(Location file) {
    return storeOf(file).read(file);
  }

  @Override
  public byte[] read(Location file, long offset, int length) {
    return storeOf(file).read(file, offset, length);
  }

  @Override
  public TaggedBytes readTagged(Location file, int length) {
    return storeOf(file).readTagged(file, length);
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    return storeOf(file).stat(file);
  }

  @Override
  public List<StoredFile> list(Location folder, String startAfter) {
    return storeOf(folder).list(folder, startAfter);
  }

  @Override
  public void write(Location file, byte[] content) {
    storeOf(file).write(file, content);
  }

  @Override
  public void stream(Location file, Content content) {
    storeOf(file).stream(file, content);
  }

  @Override
  public void splice(Location file, Spliced content, SplicingStream.Ranges ranges) {
    storeOf(file).splice(file, content, ranges);
  }

  @Override
  public boolean createIfAbsent(Location file, Content content) {
    return storeOf(file).createIfAbsent(file, content);
  }

  @Override
  public boolean createIfAbsent(Location file, byte[] content) {
    return storeOf(file).createIfAbsent(file, content);
  }

  @Override
  public boolean replaceIfUnchanged(StoredFile seen, byte[] content) {
    return storeOf(seen.location()).replaceIfUnchanged(seen, content);
  }

  @Override
  public void delete(Collection<Location> files) {
    files.stream().collect(Collectors.groupingBy(this::storeOf)).forEach(Storage::delete);
  }

  @Override
  public void deleteDrafts(Location folder, Duration olderThan) {
    storeOf(folder).deleteDrafts(folder, olderThan);
  }

  @Override
  public void close() {
    for (Storage store : byScheme.values()) {
      if (store instanceof AutoCloseable client) {
        try {
          client.close();
        } catch (Exception e) {
          LoggerFactory.getLogger(Stores.class).debug("A store's client did not close.", e);
        }
      }
    }
  }

  private Storage storeOf(Location location) {
    return others.apply(location).orElseGet(() -> ownStoreOf(location));
  }

  private Storage ownStoreOf(Location location) {
    if (location.isLocal()) {
      return local;
    }
    for (StoreProvider provider : providers) {
      if (provider.hasScheme(location.scheme())) {
        // A log can name any location, so each is checked.
        provider.checkLocation(location);
        return byScheme.computeIfAbsent(provider.scheme(), scheme -> opener.apply(provider));
      }
    }
    throw TrifoldException.failed(
        ErrorCode.UNSUPPORTED_STORE,
        "Trifold cannot open " + location.scheme() + ": locations.",
        "Use " + choices(providers) + ".");
  }
}
