package dev.trifold.toys;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import dev.trifold.store.StoreProvider;
import dev.trifold.testing.FakeClock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A store in memory, for {@code shelf://} locations. Its one setting picks a room of shelves. */
final class ToyStore implements StoreProvider {
  static final Setting<String> ROOM =
      Setting.text("shelf.room", "--shelf-room", "<name>", "The room that the shelves are in.");

  private final Map<String, Storage> rooms = new ConcurrentHashMap<>();

  Storage room(String name) {
    return rooms.computeIfAbsent(name, key -> new MemoryStorage(new FakeClock()));
  }

  @Override
  public String name() {
    return "shelf";
  }

  @Override
  public String scheme() {
    return "shelf";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(ROOM);
  }

  @Override
  public void checkEach(Settings settings) {
    if (settings.get(ROOM).filter(room -> !room.matches("[a-z]+")).isPresent()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION, "No room has such a name.", "Use lower-case letters.");
    }
  }

  @Override
  public Storage open(Settings settings) {
    return room(settings.get(ROOM).orElse("hall"));
  }
}
