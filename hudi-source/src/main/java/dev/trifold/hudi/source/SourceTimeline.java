package dev.trifold.hudi.source;

import static java.util.Objects.requireNonNull;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.util.ClassSecurityValidator;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;

/**
 * A Hudi table's active timeline, in the order in which its commits completed. A version is that
 * time in digits, or 0 before the first commit.
 */
final class SourceTimeline {
  /** The key by which our own Hudi targets are known. */
  static final String OUR_MARK = "trifold.format";

  private static final int OLDEST_VERSION = 6;
  private static final int NEWEST_VERSION = 9;
  private static final DateTimeFormatter DIGITS =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final Set<String> COMMITS =
      Set.of(
          HoodieTimeline.COMMIT_ACTION,
          HoodieTimeline.DELTA_COMMIT_ACTION,
          HoodieTimeline.REPLACE_COMMIT_ACTION);

  static {
    // From table version 8 on, commits are Avro, which builds only the classes that it is told to
    // trust.
    ClassSecurityValidator.setGlobal(
        ClassSecurityValidator.composite(
            ClassSecurityValidator.getGlobal(),
            type -> type.getPackageName().equals("org.apache.hudi.avro.model")));
  }

  /** A commit or a restore. */
  record Completed(long version, HoodieInstant instant, StoredFile file) {
    String requested() {
      return instant.requestedTime();
    }

    boolean isCommit() {
      return COMMITS.contains(instant.getAction());
    }

    boolean replaces() {
      return instant.getAction().equals(HoodieTimeline.REPLACE_COMMIT_ACTION);
    }
  }

  private final Location table;
  private final LibraryStorage storage;
  private final HoodieTableMetaClient client;
  private final NavigableMap<Long, Completed> versions = new TreeMap<>();
  private final Map<String, Completed> commits = new HashMap<>();

  /** Every commit that began before this has completed, and was archived. */
  private final String start;

  private Optional<Map.Entry<Completed, HoodieCommitMetadata>> lastRead = Optional.empty();

  private SourceTimeline(Location table, LibraryStorage storage) {
    this.table = table;
    this.storage = storage;
    this.client = storage.openTable(LibraryStorage.TABLE);
    requireKnown(client.getTableConfig());
    List<HoodieInstant> instants = client.getActiveTimeline().getInstants();
    if (instants.stream()
        .anyMatch(
            instant ->
                instant.getAction().equals(HoodieTimeline.RESTORE_ACTION)
                    && !instant.isCompleted())) {
      throw new TrifoldException(
          TrifoldException.Kind.TRANSIENT,
          ErrorCode.LOG_DAMAGED,
          "The Hudi table is being restored.",
          "Sync again once the restore has ended.");
    }
    number(instants);
    Set<String> savepoints =
        instants.stream()
            .filter(instant -> instant.getAction().equals(HoodieTimeline.SAVEPOINT_ACTION))
            .map(HoodieInstant::requestedTime)
            .collect(Collectors.toSet());
    NavigableSet<String> writes =
        client
            .getActiveTimeline()
            .getWriteTimeline()
            .getInstantsAsStream()
            .map(HoodieInstant::requestedTime)
            .collect(Collectors.toCollection(TreeSet::new));
    // Archiving may pass a commit that has a savepoint, and leave a hole behind it.
    this.start =
        writes.stream()
            .filter(time -> !savepoints.contains(time))
            .findFirst()
            .orElse(writes.isEmpty() ? "" : writes.last());
  }

  static SourceTimeline read(Location table, Storage storage) {
    var library = new LibraryStorage(storage, table);
    if (library.list(table.resolve(HoodieTableMetaClient.METAFOLDER_NAME)).stream()
        .noneMatch(file -> file.name().startsWith(HoodieTableConfig.HOODIE_PROPERTIES_FILE))) {
      throw TrifoldException.failed(
          ErrorCode.TABLE_MISSING,
          "The folder has no .hoodie/hoodie.properties.",
          "Check the path.");
    }
    return explained(() -> new SourceTimeline(table, library));
  }

  /** Runs a call of the library, and puts its error in our words. */
  static <T> T explained(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw TrifoldException.within(e)
          .map(
              ours ->
                  ours.kind() == TrifoldException.Kind.NOT_FOUND
                      ? TrifoldException.conflict("The Hudi timeline changed while it was read.")
                      : ours)
          .orElseGet(
              () ->
                  new TrifoldException(
                      TrifoldException.Kind.FAILED,
                      ErrorCode.LOG_DAMAGED,
                      "Hudi's library cannot read the table: " + Text.reasonOf(e) + ".",
                      "Restore its .hoodie folder from a backup.",
                      e));
    }
  }

  Location table() {
    return table;
  }

  HoodieTableMetaClient client() {
    return client;
  }

  HoodieTableConfig config() {
    return client.getTableConfig();
  }

  /** Hudi has none but the name. */
  String tableId() {
    return "hudi:" + config().getTableName();
  }

  NavigableMap<Long, Completed> versions() {
    return versions;
  }

  long head() {
    return versions.isEmpty() ? 0 : versions.lastKey();
  }

  /** Hudi's own times are in its writer's zone, which it need not record. */
  Instant timeOf(long version) {
    return Optional.ofNullable(versions.get(version))
        .map(Completed::file)
        .or(
            () ->
                storage.list(table.resolve(HoodieTableMetaClient.METAFOLDER_NAME)).stream()
                    .filter(file -> file.name().equals(HoodieTableConfig.HOODIE_PROPERTIES_FILE))
                    .findAny())
        .map(StoredFile::modified)
        .orElse(Instant.EPOCH);
  }

  /** By the time at which it began, which is in the names of its files. */
  Optional<Completed> commit(String requested) {
    return Optional.ofNullable(commits.get(requested));
  }

  Stream<Completed> commitsUpTo(long version) {
    return versions.headMap(version, true).values().stream().filter(Completed::isCommit);
  }

  /** Whether the files of an instant belong to a version, or did before it. */
  boolean isCommitted(String requested, long version) {
    return commit(requested)
        .map(commit -> commit.version() <= version)
        .orElse(isArchived(requested));
  }

  boolean isArchived(String requested) {
    return requested.compareTo(start) < 0 && !commits.containsKey(requested);
  }

  boolean hasArchive() {
    return storage.list(storage.locationOf(client.getArchivePath())).stream()
        .anyMatch(file -> !file.isFolder());
  }

  /** Whether an instant of this kind, in any state, began after a time. */
  boolean hasAfter(String action, String requested) {
    return client
        .getActiveTimeline()
        .getInstantsAsStream()
        .anyMatch(
            instant ->
                instant.getAction().equals(action)
                    && instant.requestedTime().compareTo(requested) > 0);
  }

  /** The last one is kept, since a commit may name a great many files. */
  HoodieCommitMetadata metadataOf(Completed commit) {
    HoodieCommitMetadata metadata =
        lastRead
            .filter(last -> last.getKey().equals(commit))
            .map(Map.Entry::getValue)
            .orElseGet(
                () ->
                    explained(
                        () ->
                            TimelineUtils.getCommitMetadata(
                                commit.instant(), client.getActiveTimeline())));
    lastRead = Optional.of(Map.entry(commit, metadata));
    return metadata;
  }

  /** When each commit began that stored the history of the schema. */
  List<String> schemaChanges() {
    return storage
        .list(
            table.resolve(
                HoodieTableMetaClient.METAFOLDER_NAME
                    + "/"
                    + HoodieTableMetaClient.SCHEMA_FOLDER_NAME))
        .stream()
        .map(StoredFile::name)
        .filter(name -> name.endsWith(HoodieTimeline.SAVE_SCHEMA_ACTION_EXTENSION))
        .map(client.getInstantFileNameParser()::extractTimestamp)
        .filter(time -> isCommitted(time, head()))
        .toList();
  }

  /** By partition. */
  Map<String, List<String>> replacedBy(Completed commit) {
    return commit.replaces()
        ? ((HoodieReplaceCommitMetadata) metadataOf(commit)).getPartitionToReplaceFileIds()
        : Map.of();
  }

  /**
   * Before table version 8, only its file's time tells when a commit completed, and that may be in
   * whole seconds.
   */
  private void number(List<HoodieInstant> instants) {
    Map<String, StoredFile> files =
        storage.list(storage.locationOf(client.getTimelinePath())).stream()
            .collect(Collectors.toMap(StoredFile::name, file -> file));
    List<Completed> completed = new ArrayList<>();
    for (HoodieInstant instant : instants) {
      if (instant.isCompleted()
          && (COMMITS.contains(instant.getAction())
              || instant.getAction().equals(HoodieTimeline.RESTORE_ACTION))) {
        StoredFile file =
            requireNonNull(files.get(client.getInstantFileNameGenerator().getFileName(instant)));
        completed.add(
            new Completed(
                Long.parseLong(
                    instant.isLegacy()
                        ? DIGITS.format(file.modified())
                        : instant.getCompletionTime()),
                instant,
                file));
      }
    }
    completed.sort(
        Comparator.comparingLong(Completed::version).thenComparing(Completed::requested));
    for (Completed each : completed) {
      var numbered =
          new Completed(Math.max(each.version(), head() + 1), each.instant(), each.file());
      versions.put(numbered.version(), numbered);
      if (numbered.isCommit()) {
        commits.put(numbered.requested(), numbered);
      }
    }
  }

  private static void requireKnown(HoodieTableConfig config) {
    if (config.contains(OUR_MARK)) {
      throw TrifoldException.ownTarget();
    }
    int version = Integer.parseInt(config.getStringOrDefault(HoodieTableConfig.VERSION, "0"));
    if (version < OLDEST_VERSION || version > NEWEST_VERSION) {
      throw TrifoldException.unsupported(
          ErrorCode.UNKNOWN_PROTOCOL,
          "The table has Hudi's table version "
              + version
              + ", and Trifold knows "
              + OLDEST_VERSION
              + " to "
              + NEWEST_VERSION
              + ".",
          version < OLDEST_VERSION
              ? "Write to it once with Hudi 0.14 or later, which upgrades it."
              : "Upgrade Trifold.");
    }
    if (config.getBootstrapBasePath().isPresent()) {
      throw TrifoldException.unsupported(
          ErrorCode.UNKNOWN_FEATURE,
          "The Hudi table was bootstrapped, so a row's columns may lie in two files.",
          "Write the rows into a new table.");
    }
    if (config.getBaseFileFormat() != HoodieFileFormat.PARQUET) {
      throw TrifoldException.unsupported(
          ErrorCode.UNSUPPORTED_FILE_FORMAT,
          "The table's base files are " + config.getBaseFileFormat() + ", not Parquet.",
          "Write its rows into a table of Parquet files.");
    }
  }
}
