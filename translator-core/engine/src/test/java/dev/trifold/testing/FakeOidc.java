package dev.trifold.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.function.UnaryOperator;

/** An OpenID provider on loopback. It signs with the JDK alone, so no library is on both sides. */
public final class FakeOidc implements AutoCloseable {
  public static final String AUDIENCE = "trifold";
  public static final String CLIENT = "engine";
  public static final String SECRET = "lilac-9";

  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
  private volatile KeyPair key;

  /** Its token endpoint gives {@link #CLIENT} the group {@code analysts}. */
  public FakeOidc() throws IOException {
    rotate();
    serve(
        "/.well-known/openid-configuration",
        call -> "{'issuer':'%1$s','jwks_uri':'%1$s/keys'}".formatted(issuer()));
    serve(
        "/keys",
        call -> {
          var shown = (RSAPublicKey) key.getPublic();
          byte[] modulus = shown.getModulus().toByteArray();
          return "{'keys':[{'kty':'RSA','use':'sig','kid':'%s','n':'%s','e':'AQAB'}]}"
              .formatted(keyId(), encoded(Arrays.copyOfRange(modulus, 1, modulus.length)));
        });
    serve(
        "/token",
        form ->
            form.contains("client_id=" + CLIENT) && form.contains("client_secret=" + SECRET)
                ? "{'access_token':'%s','token_type':'bearer','expires_in':3600}"
                    .formatted(signed(claims(CLIENT, "analysts")))
                : "{'error':'invalid_client'}");
    server.start();
  }

  public String issuer() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Replaces its one key. */
  public void rotate() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      key = generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Right claims, which last an hour, as JSON with single quotes. */
  public String claims(String subject, String group) {
    return "{'iss':'%s','aud':'%s','sub':'%s','groups':['all','%s'],'exp':%d}"
        .formatted(issuer(), AUDIENCE, subject, group, Instant.now().getEpochSecond() + 3600);
  }

  public String signed(String claims) {
    String text = part("{'alg':'RS256','typ':'JWT','kid':'" + keyId() + "'}") + "." + part(claims);
    try {
      Signature signer = Signature.getInstance("SHA256withRSA");
      signer.initSign(key.getPrivate());
      signer.update(text.getBytes(UTF_8));
      return text + "." + encoded(signer.sign());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A header or the claims, as a JWT holds them. */
  public static String part(String json) {
    return encoded(json.replace('\'', '"').getBytes(UTF_8));
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private String keyId() {
    return Integer.toHexString(key.getPublic().hashCode());
  }

  private void serve(String path, UnaryOperator<String> answer) {
    server.createContext(
        path,
        call -> {
          String reply = answer.apply(new String(call.getRequestBody().readAllBytes(), UTF_8));
          call.getResponseHeaders().set("Content-Type", "application/json");
          call.sendResponseHeaders(reply.startsWith("{'error") ? 401 : 200, 0);
          call.getResponseBody().write(reply.replace('\'', '"').getBytes(UTF_8));
          call.close();
        });
  }

  private static String encoded(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
