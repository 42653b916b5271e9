package dev.trifold.catalog.unity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.store.CredentialVendor.Lease;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The three calls that Trifold makes to Unity Catalog. */
final class UnityApi {
  private static final int LARGEST_PAGE = 50;
  private static final String GRANTS =
      "Grant USE CATALOG, USE SCHEMA and SELECT to the token's owner.";
  private static final String EXTERNAL_ACCESS =
      GRANTS
          + " On Databricks, also turn on external data access for the metastore, and grant EXTERNAL USE SCHEMA.";

  private final UnityHttp http = new UnityHttp();
  private final UnitySignIn signIn;

  UnityApi(Environment environment) {
    this.signIn = new UnitySignIn(http, environment);
  }

  /** Hands on each table of a schema, page by page. */
  void listTables(Settings settings, String schema, Consumer<JsonNode> each) {
    String[] names = schema.split("\\.");
    String query =
        "/tables?catalog_name="
            + escaped(names[0])
            + "&schema_name="
            + escaped(names[1])
            + "&max_results="
            + LARGEST_PAGE;
    String problem = problem("list " + schema);
    String token = "";
    do {
      UnityHttp.Answer page =
          send(
              settings,
              request(settings, token.isEmpty() ? query : query + "&page_token=" + escaped(token)),
              problem);
      switch (page.status()) {
        case 200 -> page.body().path("tables").forEach(each);
        case 404 ->
            throw TrifoldException.failed(
                ErrorCode.CATALOG_DATABASE_MISSING,
                "Unity Catalog has no schema " + schema + ".",
                "Check the schema's name and the URL.");
        default -> throw refused(page, problem, page.status() == 403 ? GRANTS : "Check the URL.");
      }
      token = page.body().path("next_page_token").asText("");
    } while (!token.isEmpty());
  }

  /** A catalog-managed table, with its commits. */
  JsonNode loadTable(Settings settings, String schema, String table) {
    String[] names = schema.split("\\.");
    String problem = problem("load " + schema + "." + table);
    UnityHttp.Answer answer =
        send(
            settings,
            request(
                settings,
                "/delta/v1/catalogs/"
                    + escaped(names[0])
                    + "/schemas/"
                    + escaped(names[1])
                    + "/tables/"
                    + escaped(table)),
            problem);
    return switch (answer.status()) {
      case 200 -> answer.body();
      case 404 ->
          throw refused(
              answer,
              problem,
              "Check that the table still exists. Open-source Unity Catalog must be 0.5.0 or later.");
      default -> throw refused(answer, problem, EXTERNAL_ACCESS);
    };
  }

  /** Credentials that read one table's folder. */
  Lease credentials(Settings settings, String id, String name) {
    String problem = problem("get credentials for " + name);
    String body =
        JsonNodeFactory.instance
            .objectNode()
            .put("table_id", id)
            .put("operation", "READ")
            .toString();
    UnityHttp.Answer answer =
        send(
            settings,
            request(settings, "/temporary-table-credentials")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body)),
            problem);
    if (answer.status() != 200) {
      throw refused(answer, problem, EXTERNAL_ACCESS);
    }
    Map<String, String> properties = new HashMap<>();
    Map.of(
            "s3.access-key-id", "/aws_temp_credentials/access_key_id",
            "s3.secret-access-key", "/aws_temp_credentials/secret_access_key",
            "s3.session-token", "/aws_temp_credentials/session_token",
            "adls.sas-token", "/azure_user_delegation_sas/sas_token",
            "gcs.oauth2.token", "/gcp_oauth_token/oauth_token")
        .forEach(
            (key, field) ->
                Optional.ofNullable(answer.body().at(field).textValue())
                    .ifPresent(value -> properties.put(key, value)));
    // The open-source server gives no end for credentials that have none.
    return new Lease(
        properties,
        Instant.ofEpochMilli(answer.body().path("expiration_time").asLong(Long.MAX_VALUE)));
  }

  private static HttpRequest.Builder request(Settings settings, String path) {
    return HttpRequest.newBuilder(
        URI.create(UnitySettings.apiIn(settings).orElseThrow(UnitySettings::noUrl) + path));
  }

  /** Databricks answers an expired token with 401 or with 403, so either makes us sign in anew. */
  private UnityHttp.Answer send(Settings settings, HttpRequest.Builder request, String problem) {
    for (boolean first = true; ; first = false) {
      signIn
          .token(settings)
          .ifPresent(token -> request.setHeader("Authorization", "Bearer " + token));
      UnityHttp.Answer answer = http.send(request, problem);
      if (!(first
          && (answer.status() == 401 || answer.status() == 403)
          && signIn.forget(settings))) {
        return answer;
      }
    }
  }

  private static TrifoldException refused(UnityHttp.Answer answer, String problem, String remedy) {
    return switch (answer.status()) {
      case 401 ->
          TrifoldException.failed(
              ErrorCode.CREDENTIALS_REJECTED,
              problem + "the token is missing, wrong or expired.",
              Advice.of("Set UNITY_TOKEN, or ", UnitySettings.TOKEN_FILE.step(), "."));
      case 403 ->
          TrifoldException.failed(ErrorCode.ACCESS_DENIED, problem + "access is denied.", remedy);
      default ->
          TrifoldException.failed(
              ErrorCode.CATALOG_ERROR, problem + "it answers " + answer.status() + ".", remedy);
    };
  }

  private static String problem(String purpose) {
    return "Could not " + purpose + " in Unity Catalog: ";
  }

  private static String escaped(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }
}
