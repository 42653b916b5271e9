package dev.trifold.server.http;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.jwt.proc.ExpiredJWTException;
import dev.trifold.config.OidcSettings;
import dev.trifold.config.Rights;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the JWTs of the company's OpenID provider, and maps their claims to rights. */
final class OidcProvider {
  private static final Logger LOG = LoggerFactory.getLogger(OidcProvider.class);
  private static final int PATIENCE_MILLIS = 5000;
  private static final int MAX_DOCUMENT_BYTES = 1 << 20;
  private static final int CLOCK_SKEW_SECONDS = 5;
  private static final Duration KEYS_LAST = Duration.ofMinutes(5);
  private static final Duration KEYS_LAST_IN_AN_OUTAGE = Duration.ofHours(1);

  /** An unknown key is asked for at once, but strangers' tokens must not flood the provider. */
  private static final Duration TWO_FETCHES_IN = Duration.ofSeconds(2);

  private final OidcSettings settings;
  private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
  private final DefaultResourceRetriever http =
      new DefaultResourceRetriever(PATIENCE_MILLIS, PATIENCE_MILLIS, MAX_DOCUMENT_BYTES);
  private volatile boolean isDown;

  /** Calls nothing until the first token is shown. */
  OidcProvider(OidcSettings settings, Clock clock) {
    this.settings = settings;
    Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
    algorithms.addAll(JWSAlgorithm.Family.EC);
    processor.setJWSKeySelector(
        new JWSVerificationKeySelector<>(
            algorithms,
            JWKSourceBuilder.<SecurityContext>create(firstUrl(), this::fetchKeys)
                .cache(KEYS_LAST.toMillis(), 3L * PATIENCE_MILLIS)
                .refreshAheadCache(false)
                .rateLimited(TWO_FETCHES_IN.toMillis())
                .outageTolerant(KEYS_LAST_IN_AN_OUTAGE.toMillis())
                .build()));
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT,
            new JOSEObjectType("at+jwt"),
            new JOSEObjectType("application/at+jwt"),
            null));
    var claims =
        new DefaultJWTClaimsVerifier<SecurityContext>(
            new HashSet<>(settings.audiences()),
            new JWTClaimsSet.Builder().issuer(settings.issuer()).build(),
            Set.of("exp"),
            null) {
          @Override
          @SuppressWarnings("JavaUtilDate") // The library's.
          protected Date currentTime() {
            return Date.from(clock.instant());
          }
        };
    claims.setMaxClockSkew(CLOCK_SKEW_SECONDS);
    processor.setJWTClaimsSetVerifier(claims);
  }

  /** May wait for the provider. No error quotes the token. */
  Caller identify(String jwt, Function<String, HttpError> unauthorized) {
    JWTClaimsSet claims;
    try {
      claims = processor.process(jwt, null);
    } catch (ExpiredJWTException e) {
      throw unauthorized.apply("The JWT has expired.");
    } catch (BadJWTException e) {
      throw unauthorized.apply(
          "The JWT is not for this issuer and audience, has no expiry, or is not valid yet.");
    } catch (ParseException | BadJOSEException | JOSEException e) {
      throw e instanceof KeySourceException && isDown
          ? new HttpError(
              503,
              ErrorCode.PROVIDER_UNAVAILABLE,
              "The keys of the OpenID provider cannot be fetched.",
              "Try again, and see the daemon's log.")
          : unauthorized.apply("The JWT is not signed by one of the provider's keys.");
    }
    Rights rights =
        valuesOf(claims, settings.roleClaim()).stream()
            .map(role -> settings.roles().getOrDefault(role, Rights.NONE))
            .reduce(Rights.NONE, Rights::and);
    String name =
        valuesOf(claims, settings.nameClaim()).stream()
            .findFirst()
            .orElse(String.valueOf(claims.getSubject()));
    return new Caller("oidc:" + name, "oidc", rights);
  }

  /** A name with dots is a claim's own, or else a path. Scopes are one text with spaces. */
  private static List<String> valuesOf(JWTClaimsSet claims, String name) {
    Object value = claims.getClaim(name);
    if (value == null) {
      value = claims.getClaims();
      for (String part : name.split("\\.")) {
        value = value instanceof Map<?, ?> fields ? fields.get(part) : null;
      }
    }
    if (value instanceof String text) {
      return name.equals("scope") || name.equals("scp") ? List.of(text.split(" ")) : List.of(text);
    }
    return value instanceof List<?> list ? list.stream().map(String::valueOf).toList() : List.of();
  }

  private URL firstUrl() {
    try {
      return settings
          .keys()
          .orElse(
              URI.create(
                  settings.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration"))
          .toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Discovery is part of each fetch, so that the library's cache and limits cover it. */
  private Resource fetchKeys(URL first) throws IOException {
    try {
      Resource found = http.retrieveResource(first);
      if (settings.keys().isEmpty()) {
        String keys = String.valueOf(JSONObjectUtils.parse(found.getContent()).get("jwks_uri"));
        if (!OidcSettings.isSafe(keys)) {
          throw new IOException("it names no https URL as its jwks_uri");
        }
        found = http.retrieveResource(URI.create(keys).toURL());
      }
      isDown = false;
      return found;
    } catch (IOException | ParseException | IllegalArgumentException e) {
      if (!isDown) {
        LOG.warn(
            "The OpenID provider's keys cannot be fetched from {}: {}.", first, Text.reasonOf(e));
      }
      isDown = true;
      throw new IOException(e);
    }
  }
}
