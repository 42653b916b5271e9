package dev.trifold.conformance.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.testing.Child;
import dev.trifold.testing.FakeOidc;
import dev.trifold.testing.Launcher;
import dev.trifold.testing.Minio;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingSession;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Trino has no key that MinIO knows, and reads with what {@code /iceberg} gives it. */
class VendedCredentialsIT {
  private static final String CONFIG =
      """
      prefixes:
        - path: s3://lake/city
          to: iceberg
          s3: {vending_role_arn: "arn:aws:iam::000000000000:role/any"}
      http:
        read_tokens:
          trino: {token: poppy, namespaces: [city], credentials: true}
        oidc:
          issuer: %s
          audience: trifold
          roles: {analysts: {namespaces: [city], credentials: true}}
      """;

  @Test
  void trinoSignsInEachWayAndReadsWithVendedCredentialsAndNotWithout() throws Exception {
    Path folder = Modules.FOLDER.resolve("vending");
    try (var minio = new Minio(folder);
        var provider = new FakeOidc();
        Launcher product = Modules.launcher().in(folder).with(minio.environment())) {
      upload(Launcher.root().resolve("examples/bike_trips"), minio);
      Files.writeString(folder.resolve("trifold.yaml"), CONFIG.formatted(provider.issuer()));
      trifold(product, "sync", "s3://lake/city/trips", "--to", "iceberg").awaitSuccess();
      String daemon =
          trifold(product, "serve", "--config", "trifold.yaml", "--port", "0").awaitUrl();

      try (QueryRunner trino =
          DistributedQueryRunner.builder(TestingSession.testSessionBuilder().build())
              .setWorkerCount(0)
              .build()) {
        trino.installPlugin(new IcebergPlugin());
        trino.createCatalog("vended", "iceberg", catalog(daemon, minio, true));
        Map<String, String> stranger = new HashMap<>(catalog(daemon, minio, false));
        stranger.putAll(Map.of("s3.aws-access-key", "test", "s3.aws-secret-key", "test"));
        trino.createCatalog("stranger", "iceberg", stranger);
        // The filter makes it open the data files.
        String query = "SELECT count(*) FROM %s.city.trips WHERE minutes * minutes > 0";

        assertThat(trino.execute(query.formatted("vended")).getOnlyValue()).isEqualTo(174L);
        assertThatThrownBy(() -> trino.execute(query.formatted("stranger")))
            .hasStackTraceContaining("Status Code: 403");

        trino.createCatalog(
            "client",
            "iceberg",
            signingIn(
                catalog(daemon, minio, true), "trino:poppy", daemon + "/iceberg/v1/oauth/tokens"));
        trino.createCatalog(
            "company",
            "iceberg",
            signingIn(
                catalog(daemon, minio, true),
                FakeOidc.CLIENT + ":" + FakeOidc.SECRET,
                provider.issuer() + "/token"));
        trino.createCatalog(
            "mistyped",
            "iceberg",
            signingIn(
                catalog(daemon, minio, true), "trino:daisy", daemon + "/iceberg/v1/oauth/tokens"));
        assertThat(trino.execute(query.formatted("client")).getOnlyValue()).isEqualTo(174L);
        assertThat(trino.execute(query.formatted("company")).getOnlyValue()).isEqualTo(174L);
        assertThatThrownBy(() -> trino.execute(query.formatted("mistyped")))
            .hasStackTraceContaining("invalid_client");
      }
    }
  }

  private static Map<String, String> catalog(String daemon, Minio minio, boolean vended) {
    return Map.of(
        "iceberg.catalog.type", "rest",
        "iceberg.rest-catalog.uri", daemon + "/iceberg",
        "iceberg.rest-catalog.security", "OAUTH2",
        "iceberg.rest-catalog.oauth2.token", "poppy",
        "iceberg.rest-catalog.vended-credentials-enabled", String.valueOf(vended),
        "fs.s3.enabled", "true",
        "s3.endpoint", minio.endpoint(),
        "s3.region", "us-east-1",
        "s3.path-style-access", "true");
  }

  private static Map<String, String> signingIn(
      Map<String, String> catalog, String credential, String endpoint) {
    Map<String, String> properties = new HashMap<>(catalog);
    properties.remove("iceberg.rest-catalog.oauth2.token");
    properties.put("iceberg.rest-catalog.oauth2.credential", credential);
    properties.put("iceberg.rest-catalog.oauth2.server-uri", endpoint);
    return properties;
  }

  private static Child trifold(Launcher product, String... arguments) throws IOException {
    return product.java(
        List.of("-cp", Modules.classPath("daemon/cli", "classes"), "dev.trifold.cli.Main"),
        arguments);
  }

  /** Without the targets that a developer's own syncs have left in the example. */
  private static void upload(Path table, Minio minio) throws IOException {
    try (Stream<Path> files = Files.walk(table);
        S3Client s3 =
            S3Client.builder()
                .httpClientBuilder(ApacheHttpClient.builder())
                .endpointOverride(URI.create(minio.endpoint()))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(
                    () -> AwsBasicCredentials.create(Minio.ROOT_KEY, Minio.ROOT_SECRET))
                .build()) {
      s3.createBucket(bucket -> bucket.bucket("lake"));
      files
          .filter(Files::isRegularFile)
          .map(file -> table.relativize(file).toString())
          .filter(Pattern.compile("^(_iceberg|\\.hoodie)/").asPredicate().negate())
          .forEach(
              path ->
                  s3.putObject(
                      put -> put.bucket("lake").key("city/trips/" + path), table.resolve(path)));
    }
  }
}
