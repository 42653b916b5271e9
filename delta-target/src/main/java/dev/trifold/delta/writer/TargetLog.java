package dev.trifold.delta.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.lang.ref.SoftReference;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The base of a Delta target, and the one way to commit onto it. */
final class TargetLog {
  private final DeltaHeadReader reader;
  private final TargetSettings settings;
  private @Nullable DeltaHead head;

  /** Of the head. A daemon's idle tables give theirs up when the heap is short. */
  private SoftReference<HeldFiles> files = new SoftReference<>(null);

  TargetLog(DeltaHeadReader reader, TargetSettings settings) {
    this.reader = reader;
    this.settings = settings;
  }

  DeltaHead reread() {
    DeltaHead before = head;
    head = null;
    DeltaHead now = reader.read();
    if (before == null
        || before.version() != now.version()
        || !before.header().equals(now.header())) {
      files.clear();
    }
    head = now;
    return now;
  }

  DeltaHead head() {
    return head == null ? reread() : head;
  }

  /** Throws {@code CONFLICT} if the head has moved. */
  DeltaHead confirm() {
    DeltaHead confirmed = head().confirmed();
    head = confirmed;
    return confirmed;
  }

  void startAtRoot() {
    head = reader.emptyAtRoot();
  }

  CommitHeader header() {
    return head().header().orElseThrow();
  }

  CommitHeader.Wishes wishes() {
    return head()
        .header()
        .map(CommitHeader::wishes)
        .orElse(CommitHeader.Wishes.DEFAULT)
        .with(settings);
  }

  TargetSettings settings() {
    return settings;
  }

  /** The head, with a listing that has its commit. */
  DeltaHead listed() {
    return head().listed().newest() == head().version() ? head() : confirm();
  }

  HeldFiles files() {
    HeldFiles held = files.get();
    if (held == null) {
      held = head().header().isEmpty() ? new HeldFiles(FileIndex.EMPTY) : HeldFiles.read(listed());
      remember(held);
    }
    return held;
  }

  void remember(HeldFiles ofHead) {
    files = new SoftReference<>(ofHead);
  }

  /** A commit that changes no file. */
  void commit(CommitHeader next, String operation) {
    commit(next, operation, Optional.empty(), out -> {});
  }

  /** Takes the metadata, which every commit has that may change files, and the actions on those. */
  void commit(
      CommitHeader next, String operation, Optional<ObjectNode> metadata, Storage.Content actions) {
    DeltaHead base = head();
    DeltaFolder folder = base.folder();
    long version = base.version() + 1;
    boolean starts = next.history().start() == version;
    var text =
        new StringBuilder(
            DeltaActions.commitInfo(next, operation, folder.context().clock().instant()));
    ObjectNode protocol = DeltaActions.protocol(next, version);
    Optional<CommitHeader> before = base.header().filter(any -> !starts);
    if (before
        .filter(held -> DeltaActions.protocol(held, base.version()).equals(protocol))
        .isEmpty()) {
      text.append(DeltaActions.line("protocol", protocol));
    }
    if (before
        .filter(held -> held.contents().definition().equals(next.contents().definition()))
        .isEmpty()) {
      text.append(DeltaActions.line("metaData", metadata.orElseThrow()));
    }
    boolean won =
        folder
            .storage()
            .createIfAbsent(
                folder.fileOf(version, LogContents.Kind.COMMIT),
                out -> {
                  out.write(text.toString().getBytes(UTF_8));
                  actions.writeTo(out);
                });
    if (!won) {
      throw DeltaHead.lostRace();
    }
    head = base.then(next);
    if (metadata.isPresent()) {
      files.clear();
    }
    metadata.ifPresent(
        fields ->
            folder
                .storage()
                .write(
                    folder.fileOf(version, LogContents.Kind.CHECKSUM),
                    DeltaActions.checksum(next, version, fields)));
  }

  TargetCommit shown() {
    DeltaHead now = head();
    CommitHeader header = header();
    boolean outdated = now.isMoved() || !wishes().shapeFilesLike(header.wishes());
    return new TargetCommit(
        header.position(),
        now.folder().root(),
        now.folder().root(),
        outdated,
        now.isMoved(),
        header.withdrawal(),
        now
            .listed()
            .of(LogContents.Kind.COMMIT)
            .tailMap(header.history().floor(), true)
            .values()
            .stream()
            .findFirst()
            .map(StoredFile::modified)
            .or(() -> Optional.of(now.folder().context().clock().instant())));
  }
}
