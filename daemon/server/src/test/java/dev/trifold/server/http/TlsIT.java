package dev.trifold.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.config.HttpSettings;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** HTTPS from the files that OpenSSL 3 writes. It must be on the PATH. */
class TlsIT {
  private static final String NEW_EC_KEY = "ecparam -genkey -name prime256v1";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "genpkey -algorithm RSA, BEGIN PRIVATE KEY",
    "genrsa -traditional, BEGIN RSA PRIVATE KEY",
    "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256, BEGIN PRIVATE KEY",
    "ecparam -genkey -name prime256v1, BEGIN EC PRIVATE KEY",
    "ecparam -genkey -name secp384r1, BEGIN EC PRIVATE KEY",
    "genpkey -algorithm ed25519, BEGIN PRIVATE KEY"
  })
  void servesHttpsWithEachKindOfKey(String newKey, String form) throws Exception {
    certify("server", newKey, "");
    assertThat(folder.resolve("server.key")).content().contains(form);

    try (WebServer server = start("server.crt", "server.key")) {
      assertThat(server.url()).startsWith("https://127.0.0.1:");
      assertThat(statusTrusting("server.crt", server)).isEqualTo(200);
    }
  }

  @Test
  void sendsTheWholeChainFromOneFileThatAlsoHoldsTheKey() throws Exception {
    certify("root", NEW_EC_KEY, "");
    certify("issuer", NEW_EC_KEY, " -CA root.crt -CAkey root.key");
    certify("server", NEW_EC_KEY, " -CA issuer.crt -CAkey issuer.key");
    Files.writeString(
        folder.resolve("all.pem"),
        (text("server.key") + text("server.crt") + text("issuer.crt")).replace("\n", "\r\n"));

    try (WebServer server = start("all.pem", "all.pem")) {
      assertThat(statusTrusting("root.crt", server)).isEqualTo(200);
    }
  }

  @Test
  void aReloadTakesARenewedCertificateAndKeepsItOverABadOne() throws Exception {
    certify("old", NEW_EC_KEY, "");
    certify("new", NEW_EC_KEY, "");

    try (WebServer server = start("old.crt", "old.key")) {
      server.reload(settings("new.crt", "new.key"));
      assertThatThrownBy(() -> server.reload(settings("old.crt", "new.key")))
          .hasMessageContaining("not that of the first certificate");

      assertThat(statusTrusting("new.crt", server)).isEqualTo(200);
      assertThatThrownBy(() -> statusTrusting("old.crt", server))
          .isInstanceOf(SSLHandshakeException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "server.crt, missing.key, does not exist",
    "server.key, server.key, no BEGIN CERTIFICATE",
    "server.crt, server.crt, no BEGIN PRIVATE KEY",
    "server.crt, other.key, not that of the first certificate",
    "server.crt, locked.key, The key is encrypted",
    "server.crt, locked-sec1.key, The key is encrypted",
    "damaged.crt, server.key, Certificate 1 is damaged"
  })
  void aBadFileIsOneClearError(String certificates, String key, String problem) throws Exception {
    certify("server", NEW_EC_KEY, "");
    certify("other", "genpkey -algorithm ed25519", "");
    openssl("pkey -in server.key -aes128 -passout pass:tulip -out locked.key");
    openssl("ec -in server.key -aes128 -passout pass:tulip -out locked-sec1.key");
    Files.writeString(folder.resolve("damaged.crt"), text("server.crt").replace("\nMII", "\nAII"));

    assertThatThrownBy(() -> start(certificates, key))
        .hasMessageStartingWith(folder.toString())
        .hasMessageContaining(problem);
  }

  private WebServer start(String certificates, String key) {
    var server =
        new WebServer(
            settings(certificates, key),
            Optional.empty(),
            Map.of("health", Endpoint.reading(() -> Reply.empty(200))),
            new AuditLog((event, caller) -> {}),
            Clock.systemUTC());
    server.start();
    return server;
  }

  private HttpSettings settings(String certificates, String key) {
    var tls = new HttpSettings.Tls(folder.resolve(certificates), folder.resolve(key));
    return new HttpSettings(
        InetAddress.getLoopbackAddress(),
        0,
        Optional.empty(),
        List.of(),
        Optional.empty(),
        Optional.of(tls),
        false);
  }

  private int statusTrusting(String certificate, WebServer server) throws Exception {
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    try (InputStream in = Files.newInputStream(folder.resolve(certificate))) {
      trusted.setCertificateEntry(
          "root", CertificateFactory.getInstance("X.509").generateCertificate(in));
    }
    var managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    managers.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, managers.getTrustManagers(), null);
    return HttpClient.newBuilder()
        .sslContext(context)
        .build()
        .send(
            HttpRequest.newBuilder(URI.create(server.url() + "/health")).build(),
            HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  private void certify(String name, String newKey, String signer) throws Exception {
    openssl(newKey + " -out " + name + ".key");
    openssl(
        "req -x509 -key %1$s.key -out %1$s.crt -subj /CN=%1$s -addext subjectAltName=IP:127.0.0.1%2$s"
            .formatted(name, signer));
  }

  private void openssl(String arguments) throws Exception {
    Process process =
        new ProcessBuilder(("openssl " + arguments).split(" "))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  private String text(String file) throws Exception {
    return Files.readString(folder.resolve(file));
  }
}
