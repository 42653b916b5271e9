package dev.trifold.server.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.config.TableSpec;
import dev.trifold.error.Fix;
import dev.trifold.job.CopyProgress;
import dev.trifold.server.http.Reply;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.RunRecord;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.server.schedule.TableView;
import dev.trifold.server.schedule.TargetView;
import dev.trifold.server.tables.CatalogNames;
import dev.trifold.settings.Durations;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The API's JSON forms, as {@code openapi.json} describes them. What is unknown is null. */
final class AdminJson {
  private AdminJson() {}

  static ObjectNode table(TableRunner runner, CatalogNames names, boolean vends, Instant now) {
    TableView view = runner.view();
    TableSpec spec = view.spec();
    Optional<ErrorRecord> clash =
        names.clashOf(spec).map(e -> ErrorRecord.of(e, Optional.empty(), now));
    ObjectNode json =
        Reply.object()
            .put("id", view.id())
            .put("path", spec.location().display())
            .put("namespace", spec.namespace())
            .put("name", spec.name())
            .put("state", view.state().label())
            .put("source_format", runner.job().sources().lastKnown().name())
            .put("delta_version", boxed(view.sourceVersion()))
            .put("checked_at", time(view.checkedAt()))
            .put("poll", Durations.format(spec.poll()))
            .put("poll_now", Durations.format(view.pollInterval()))
            .put("schedule", spec.schedule().toString())
            .put("next_scheduled", time(view.nextScheduled()))
            .put("vends_credentials", vends);
    json.set("error", problem(view.error()));
    json.set("name_clash", problem(clash));
    json.putArray("targets").addAll(view.targets().stream().map(AdminJson::target).toList());
    ArrayNode history = json.putArray("lag_history");
    runner.history().lags().forEach(lag -> history.add(seconds(lag)));
    return json;
  }

  static ObjectNode run(RunRecord run) {
    ObjectNode json =
        Reply.object()
            .put("finished", time(Optional.of(run.finished())))
            .put("target", run.target())
            .put("trigger", run.trigger().label())
            .put("status", run.status().label())
            .put("version", boxed(run.version()))
            .put("commits", run.commits())
            .put("files_added", run.filesAdded())
            .put("files_removed", run.filesRemoved())
            .put("files_copied", run.copied().files())
            .put("bytes_copied", run.copied().bytes())
            .put("seconds", seconds(run.took()));
    json.set("error", problem(run.error()));
    return json.set("catalog_error", problem(run.catalogError()));
  }

  static @Nullable ObjectNode problem(Optional<ErrorRecord> problem) {
    return problem
        .map(
            known ->
                Reply.object()
                    .put("code", known.code())
                    .put("message", known.message())
                    .put("remedy", known.remedy())
                    .put("since", time(Optional.of(known.since())))
                    .<ObjectNode>set("remedy_parts", parts(known)))
        .orElse(null);
  }

  /** The remedy piece by piece, so that a client can offer a step in its own way. */
  private static ArrayNode parts(ErrorRecord problem) {
    ArrayNode parts = JsonNodeFactory.instance.arrayNode();
    Iterator<String> words = problem.wording().words(problem.advice()).iterator();
    for (Object part : problem.advice().parts()) {
      parts
          .addObject()
          .put("text", words.next())
          .put(
              "step",
              part instanceof Fix
                  ? part.getClass().getSimpleName().toLowerCase(Locale.ROOT)
                  : null);
    }
    return parts;
  }

  static @Nullable String time(Optional<Instant> time) {
    return time.map(known -> known.truncatedTo(ChronoUnit.MILLIS).toString()).orElse(null);
  }

  private static ObjectNode target(TargetView view) {
    ObjectNode json =
        Reply.object()
            .put("target", view.target())
            .put("state", view.state().label())
            .put("version", boxed(view.version()))
            .put("metadata", view.metadata().map(Location::display).orElse(null))
            .put("lag_versions", view.lagVersions())
            .put("lag_seconds", seconds(view.lag()))
            .put("running", view.filesSoFar().isPresent())
            .put("files_so_far", boxed(view.filesSoFar()))
            .put("last_run", time(view.lastRun()))
            .put("next_retry", time(view.nextRetry()))
            .put("checked", view.checked())
            .put("withdrawn", view.withdrawn())
            .put("dropped", view.dropped())
            .put("bytes_of_copies", view.bytesOfCopies())
            .put("history_since", time(view.historySince()));
    ArrayNode troubled = json.putArray("troubled_readers");
    view.troubledReaders().forEach(reader -> troubled.add(reader.label()));
    json.set("copying", view.copying().map(AdminJson::copying).orElse(null));
    json.set("error", problem(view.error()));
    json.set("catalog_error", problem(view.catalogError()));
    view.warnings().forEach(json.putArray("warnings")::add);
    return json;
  }

  private static ObjectNode copying(CopyProgress progress) {
    return Reply.object()
        .put("bytes_done", progress.bytesDone())
        .put("bytes_in_all", progress.bytesInAll())
        .put("seconds_left", progress.timeLeft().map(Duration::toSeconds).orElse(null));
  }

  private static double seconds(Duration duration) {
    return duration.toMillis() / 1000.0;
  }

  private static @Nullable Long boxed(OptionalLong number) {
    return number.isPresent() ? number.getAsLong() : null;
  }
}
