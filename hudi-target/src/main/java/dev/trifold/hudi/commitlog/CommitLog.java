package dev.trifold.hudi.commitlog;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiFolder.Listing;
import dev.trifold.hudi.format.HudiJson;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/**
 * The numbered log by which processes agree on the next change to a Hudi table. Each step is one
 * file: a line of JSON with the table's whole state, and then the content of the files that the
 * step adds. Creating that file decides the step, and any process can then carry it out.
 *
 * <p>Old steps are deleted, so a late process may create an old number again. The newest step is
 * never deleted. So a step counts only if a listing after its creation shows it as the newest.
 */
public final class CommitLog {
  /**
   * A step that was seen to be the newest.
   *
   * @param number 0 for an empty log
   * @param tag its file's, which tells it from another of its number after a reset
   */
  public record Base(long number, String tag) {}

  /** Makes a state out of a step's line. It may throw what Jackson throws. */
  public interface Decoder<T> {
    T decode(ObjectNode line) throws IOException;
  }

  private final HudiFolder hoodie;
  private final HudiPaths paths;

  public CommitLog(HudiFolder hoodie) {
    this.hoodie = hoodie;
    this.paths = hoodie.paths();
  }

  public Base newestIn(Listing root) {
    long number = root.newestClaim();
    return new Base(number, root.tag(paths.claim(number).name()));
  }

  /** Creates the step after the base. False if another came first. Then call {@link #confirm}. */
  public boolean create(Base base, ObjectNode line, List<byte[]> carried) {
    byte[] text = HudiJson.write(json -> json.writeTree(line));
    ByteBuffer file =
        ByteBuffer.allocate(
            text.length + 1 + carried.stream().mapToInt(content -> content.length).sum());
    file.put(text).put((byte) '\n');
    carried.forEach(file::put);
    return hoodie.storage().createIfAbsent(paths.claim(base.number() + 1), file.array());
  }

  /**
   * Throws {@code CONFLICT} unless the step after the base is the newest, and follows that very
   * base.
   *
   * @param listing made after the step was created, of at least the files from {@link #listFrom}
   */
  public Listing confirm(Base base, Listing listing) {
    if (listing.newestClaim() != base.number() + 1
        || !listing.tag(paths.claim(base.number()).name()).equals(base.tag())) {
      throw HudiErrors.lostRace();
    }
    return listing;
  }

  /** Only the steps from this one on, which spares the pages of a long timeline. */
  public Listing listFrom(Base base) {
    return new Listing(hoodie.storage().list(paths.root(), paths.claim(base.number() - 1).name()));
  }

  /** Throws {@code CONFLICT} unless the listing shows the base as the newest step. */
  public Listing requireNewest(Base base, Listing listing) {
    if (!newestIn(listing).equals(base)) {
      throw HudiErrors.lostRace();
    }
    return listing;
  }

  /** Lists {@code .hoodie}, or throws {@code CONFLICT} if the base is no longer the newest. */
  public Listing listIfNewest(Base base) {
    return requireNewest(base, hoodie.listRoot());
  }

  /** Reads files that the base names. One that is gone is damage only if the base is the newest. */
  public <T> T reading(Base base, Supplier<T> read) {
    try {
      return read.get();
    } catch (TrifoldException e) {
      if (e.kind() == Kind.DAMAGED_TARGET || e.kind() == Kind.NOT_FOUND) {
        listIfNewest(base);
      }
      throw e;
    }
  }

  /** Reads only a step's line, since its commit may name a million files. */
  public <T> T read(long number, Decoder<T> decoder) {
    Location file = paths.claim(number);
    try (JsonParser json = HudiJson.parser(hoodie.storage().open(file))) {
      if (!(json.readValueAsTree() instanceof ObjectNode line)) {
        throw HudiErrors.damaged(file, null);
      }
      return decoder.decode(line);
    } catch (IOException
        | IllegalArgumentException
        | IndexOutOfBoundsException
        | DateTimeException
        | ArithmeticException e) {
      throw HudiErrors.damaged(file, e);
    } catch (TrifoldException e) {
      throw e.kind() == Kind.NOT_FOUND ? HudiErrors.missing(file) : e;
    }
  }

  /** The content of the files that a step carries. Throws {@code CONFLICT} if the step is gone. */
  public List<byte[]> readCarried(long number, List<FileChecksum> carried) {
    byte[] whole;
    try {
      whole = hoodie.storage().read(paths.claim(number));
    } catch (TrifoldException e) {
      throw e.kind() == Kind.NOT_FOUND ? HudiErrors.lostRace() : e;
    }
    Deque<byte[]> contents = new ArrayDeque<>();
    int end = whole.length;
    for (int i = carried.size() - 1; i >= 0; i--) {
      int start = (int) Math.max(0, end - carried.get(i).bytes());
      contents.addFirst(Arrays.copyOfRange(whole, start, end));
      if (!carried.get(i).matches(contents.getFirst())) {
        throw HudiErrors.damaged(paths.claim(number), null);
      }
      end = start;
    }
    return List.copyOf(contents);
  }

  /**
   * Deletes our files in {@code .hoodie}. One step stays to the last, as proof that the rest is
   * ours.
   */
  public void deleteAll(Location proof) {
    hoodie
        .storage()
        .deleteNamed(
            paths.root(), name -> HudiPaths.isOursInRoot(name) && !name.equals(proof.name()));
    hoodie.storage().deleteNamed(paths.root(), proof.name()::equals);
  }

  public TrifoldException lostStep() {
    return TrifoldException.damagedTarget(
        "The newest trifold-step file in " + paths.root().display() + " is missing.", null);
  }
}
