package dev.trifold.spi;

import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import java.util.Optional;
import java.util.stream.Stream;

/** One target of one table, with all that it takes to open it. */
public record TargetRef(
    TargetProvider provider, TargetPlace place, TargetSettings settings, SyncContext context) {

  /** The target in its usual folder. */
  public static TargetRef in(
      Location table, TargetProvider provider, TargetSettings settings, SyncContext context) {
    return new TargetRef(
        provider,
        new TargetPlace(table, provider.folderIn(table), Optional.empty()),
        settings,
        context);
  }

  public String name() {
    return provider.name();
  }

  /** A new instance, which has read nothing yet. */
  public Target open() {
    return provider.open(place, settings, confined());
  }

  public TargetAdmin admin() {
    return provider.admin(place, confined());
  }

  /** So that no target, however it is written, can change anything outside its folder. */
  public SyncContext confined() {
    return new SyncContext(
        InterceptedStorage.confined(
            context.storage(),
            Stream.concat(
                    Stream.of(place.folder()),
                    provider
                        .otherFolderIn(place.table())
                        .filter(any -> place.claim().isEmpty())
                        .stream())
                .toList()),
        context.ioExecutor(),
        context.clock(),
        context.thresholds());
  }
}
