package dev.trifold.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.trifold.config.ReadToken;
import dev.trifold.config.Rights;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Optional;

/**
 * The tokens of the config, and the passes that are given for them. A pass is signed with its
 * token's secret, so every daemon with that token takes it, and revoking the token ends it.
 */
final class NamedTokens {
  static final Duration LIFE_OF_A_PASS = Duration.ofHours(1);
  private static final String PASS = "trifold-";
  private static final String MAIN = "main";

  /** Digests have one length, so the time of a comparison tells nothing of a token's. */
  @SuppressWarnings("ArrayRecordComponent") // Only its digest is compared.
  record Known(String name, byte[] digest, Caller caller) {}

  private final List<Known> tokens = new ArrayList<>();
  private final Clock clock;

  /** Reads the tokens' files. */
  NamedTokens(Optional<String> main, List<ReadToken> readers, Clock clock) {
    this.clock = clock;
    main.ifPresent(secret -> add(MAIN, secret, new Caller(MAIN, MAIN, Rights.ALL)));
    for (ReadToken reader : readers) {
      String who = "token:" + reader.name();
      add(reader.name(), reader.secret(), new Caller(who, who, reader.rights()));
    }
  }

  boolean isEmpty() {
    return tokens.isEmpty();
  }

  /** Compares with every token, whichever matches. */
  Optional<Known> withSecret(String secret) {
    byte[] digest = digest(secret);
    Known found = null;
    for (Known token : tokens) {
      if (MessageDigest.isEqual(token.digest(), digest)) {
        found = token;
      }
    }
    return Optional.ofNullable(found);
  }

  static boolean isPass(String shown) {
    return shown.startsWith(PASS);
  }

  /** The token for which a pass was given, while that lasts. */
  @SuppressWarnings("JavaUtilDate") // The library's.
  Optional<Known> withPass(String shown) {
    try {
      SignedJWT pass = SignedJWT.parse(isPass(shown) ? shown.substring(PASS.length()) : "");
      JWTClaimsSet claims = pass.getJWTClaimsSet();
      for (Known token : tokens) {
        if (token.caller().name().equals(claims.getSubject())
            && pass.verify(new MACVerifier(token.digest()))) {
          return Optional.of(token)
              .filter(any -> clock.instant().isBefore(claims.getExpirationTime().toInstant()));
        }
      }
      return Optional.empty();
    } catch (ParseException | JOSEException e) {
      return Optional.empty();
    }
  }

  /** Its prefix keeps clients from reading it as a JWT, and tells it from a provider's. */
  @SuppressWarnings("JavaUtilDate") // The library's.
  String passFor(Known token) {
    var pass =
        new SignedJWT(
            new JWSHeader(JWSAlgorithm.HS256),
            new JWTClaimsSet.Builder()
                .subject(token.caller().name())
                .expirationTime(Date.from(clock.instant().plus(LIFE_OF_A_PASS)))
                .build());
    try {
      pass.sign(new MACSigner(token.digest()));
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
    return PASS + pass.serialize();
  }

  private void add(String name, String secret, Caller caller) {
    Optional<Known> twin = withSecret(secret);
    if (twin.isPresent()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_CONFIG,
          "The read token "
              + name
              + " is the same as "
              + (twin.get().caller().rights().mayChange() ? "the main token" : twin.get().name())
              + ".",
          "Give each token a secret of its own.");
    }
    tokens.add(new Known(name, digest(secret), caller));
  }

  private static byte[] digest(String secret) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
