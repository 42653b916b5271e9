package dev.trifold.hudi.inplace;

import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.DataPath;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.FileEntry;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Partitioning;
import dev.trifold.hudi.limits.PartitionFolders;
import dev.trifold.hudi.limits.Refusals;
import dev.trifold.model.DataFile;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** What every commit in the making has: its instant, its checks, and the files that it hides. */
public final class PendingCommit {
  /** A commit that is ready to be claimed. */
  static final class Encoded {
    final Step.Commit commit;
    final byte[] content;

    private Encoded(Step.Commit commit, byte[] content) {
      this.commit = commit;
      this.content = content;
    }
  }

  private final Location table;
  private CommitFile.Header header;
  private final String instant;
  private final long follows;
  private final List<String> partitioning;
  private final PartitionFolders folders;
  private final CommitFile file = new CommitFile();

  /** A claim lists the hashes of the hidden files if there are no more than this. */
  private final int maxHashes;

  private final StringBuilder hashes = new StringBuilder();
  private final Set<String> shrunk = new HashSet<>();

  public PendingCommit(HudiFolder hoodie, Update update, String schema, String instant) {
    TableState state = update.state();
    this.follows = update.follows();
    this.table = hoodie.paths().table();
    this.maxHashes = hoodie.thresholds().hashesPerClaim();
    this.header = new CommitFile.Header(state.position(), schema);
    this.instant = instant;
    this.partitioning = Partitioning.of(state.partitionBy());
    this.folders = new PartitionFolders(state.partitionBy());
  }

  String instant() {
    return instant;
  }

  /** See {@link Update#follows}. */
  long follows() {
    return follows;
  }

  List<String> partitioning() {
    return partitioning;
  }

  Position position() {
    return header.position();
  }

  /** Takes the position with what the footers showed. */
  void finishAt(Position position) {
    header = new CommitFile.Header(position, header.schema());
  }

  /** The file's entry at this instant; or {@code UNSUPPORTED}. */
  FileEntry admit(DataFile added) {
    DataPath path = Refusals.check(added, table);
    folders.check(path, added);
    return new FileEntry(path, instant, added.bytes());
  }

  void hide(DataPath path) {
    hideForEarlier(path);
    shrunk.add(path.folder());
  }

  /** Hides what a version before it removed, which gets no commit of its own. */
  void hideForEarlier(DataPath path) {
    file.hide(path);
    if (file.hides() <= maxHashes) {
      hashes.append(HexFormat.of().toHexDigits(path.shortHash()));
    }
  }

  /** About how large its content is, without the files that it hides. */
  int headerChars() {
    return header.schema().length() + position().bookmark().length();
  }

  /** The folders that have a live file after this commit, as far as it shows. */
  Set<String> filledFolders() {
    return folders.seen();
  }

  boolean mayEmptyAFolder() {
    return !folders.seen().containsAll(shrunk);
  }

  Encoded encode() {
    byte[] content = file.encode(header);
    return new Encoded(
        new Step.Commit(
            FileChecksum.of(instant + HudiPaths.COMMIT, content),
            position().version(),
            file.hides(),
            file.hides() <= maxHashes ? hashes.toString() : ""),
        content);
  }

  Write.Committed committed(long filesAdded) {
    return new Write.Committed(
        new TargetCommit(position(), table, table, false), filesAdded, file.hides(), List.of());
  }
}
