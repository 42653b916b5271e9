package dev.trifold.server.admin;

import dev.trifold.error.ErrorCode;
import dev.trifold.server.http.HttpError;
import dev.trifold.server.http.Reply;
import dev.trifold.server.http.Request;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.Execution;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.server.schedule.TableView;
import dev.trifold.server.schedule.TargetView;
import dev.trifold.settings.Durations;
import dev.trifold.spi.TargetProvider;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * One request's wait until a table's targets hold a version of the source, and their catalogs name
 * it.
 */
final class VersionWait {
  private static final Duration LONGEST = Duration.ofMinutes(10);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(25);
  private static final int LOOKS_BETWEEN_POLLS = 40;

  private final Supplier<TableRunner> table;
  private final Execution execution;
  private final long version;
  private final Duration limit;
  private final Optional<String> onlyTarget;
  private final CompletableFuture<Boolean> decided = new CompletableFuture<>();

  /** The table is asked for each time, since a change of its settings gives it a new runner. */
  VersionWait(Request request, Supplier<TableRunner> table, Execution execution) {
    this.table = table;
    this.execution = execution;
    String typed = request.query().getOrDefault("min_version", "").strip();
    if (!typed.matches("[0-9]{1,18}")) {
      throw new HttpError(
          400, ErrorCode.BAD_REQUEST, "min_version is not a version.", "Give a number from 0 on.");
    }
    this.version = Long.parseLong(typed);
    this.limit = Durations.parse(request.query().getOrDefault("wait", "0s"));
    if (limit.compareTo(LONGEST) > 0) {
      throw new HttpError(
          400,
          ErrorCode.BAD_REQUEST,
          "wait is longer than " + Durations.format(LONGEST) + ".",
          "Ask again instead.");
    }
    this.onlyTarget =
        Optional.ofNullable(request.query().get("target"))
            .map(name -> name.strip().toLowerCase(Locale.ROOT));
    List<String> names = table.get().wantedTargets().stream().map(TargetProvider::name).toList();
    if (onlyTarget.filter(name -> !names.contains(name)).isPresent()) {
      throw new HttpError(
          400,
          ErrorCode.BAD_REQUEST,
          "The table has no such target.",
          "Choose from " + String.join(", ", names) + ".");
    }
  }

  /** Gives the reply once the version is there, and else an error. */
  Reply then(Supplier<Reply> reply) {
    look(0);
    return Reply.after(
        decided,
        limit,
        () -> {
          TableView view = table.get().view();
          if (!isReached(view)) {
            throw notReached(view);
          }
          return reply.get();
        });
  }

  private void look(int count) {
    try {
      TableRunner runner = table.get();
      TableView view = runner.view();
      if (isReached(view) || refusalIn(view).isPresent()) {
        decided.complete(true);
      } else if (!decided.isDone()) {
        if (count % LOOKS_BETWEEN_POLLS == 0) {
          runner.refresh();
        }
        execution.after(BETWEEN_LOOKS, () -> look(count + 1));
      }
    } catch (HttpError gone) {
      decided.complete(false);
    }
  }

  /** A default target that the table never had is not waited for, unless it has no other. */
  private List<TargetView> awaited(TableView view) {
    return view.targets().stream()
        .filter(
            target ->
                onlyTarget
                    .map(target.target()::equals)
                    .orElseGet(() -> !target.dropped() && !view.neverHad(target)))
        .toList();
  }

  private boolean isReached(TableView view) {
    return !awaited(view).isEmpty() && awaited(view).stream().allMatch(this::hasIt);
  }

  private boolean hasIt(TargetView target) {
    return target.version().orElse(-1) >= version
        && !target.withdrawn()
        && target.catalogError().isEmpty();
  }

  /** A refusal of that version or a later one, which no wait would end. */
  private Optional<TargetView> refusalIn(TableView view) {
    if (view.targets().stream().anyMatch(target -> !target.checked())) {
      return Optional.empty();
    }
    return awaited(view).stream()
        .filter(target -> !hasIt(target) && target.refusedVersion().orElse(-1) >= version)
        .findFirst();
  }

  private HttpError notReached(TableView view) {
    Optional<TargetView> refused = refusalIn(view);
    Optional<TargetView> behind =
        refused.or(() -> awaited(view).stream().filter(target -> !hasIt(target)).findFirst());
    Optional<ErrorRecord> cause =
        view.error().or(() -> behind.flatMap(target -> target.error().or(target::catalogError)));
    return new HttpError(
        refused.isPresent() ? HttpError.NOT_RETRIED : 504,
        ErrorCode.VERSION_NOT_REACHED,
        (view.spec().qualifiedName()
                + " does not have version "
                + version
                + behind.map(target -> " in " + target.target()).orElse("")
                + ". It is "
                + view.state().label()
                + view.sourceVersion().stream()
                    .mapToObj(head -> ", and the source is at version " + head)
                    .findAny()
                    .orElse("")
                + ". "
                + cause.map(ErrorRecord::message).orElse(""))
            .strip(),
        cause.map(ErrorRecord::remedy).orElse("Ask again, with a longer wait."));
  }
}
