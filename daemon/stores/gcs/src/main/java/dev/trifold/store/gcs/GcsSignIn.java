package dev.trifold.store.gcs;

import com.google.api.client.http.HttpResponseException;
import com.google.auth.Retryable;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.store.CredentialVendor.Lease;
import dev.trifold.store.StoreCall;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gets and renews Google's access tokens, and explains a failure to. */
final class GcsSignIn {
  private static final String SCOPE = "https://www.googleapis.com/auth/devstorage.read_write";
  private static final URI SERVICE = URI.create("https://storage.googleapis.com/");

  /** Finds the credentials. It is asked again until it has found some. */
  interface Finder {
    GoogleCredentials find() throws IOException;
  }

  private final Finder finder;
  private @Nullable GoogleCredentials credentials;

  GcsSignIn(Finder finder) {
    this.finder = finder;
  }

  static GcsSignIn in(Environment environment) {
    return new GcsSignIn(
        environment
            .credential(GoogleCredentials.class)
            .<Finder>map(given -> () -> given)
            .orElse(GoogleCredentials::getApplicationDefault));
  }

  static GcsSignIn leasing(Supplier<Lease> lease) {
    return new GcsSignIn(
        () ->
            new GoogleCredentials() {
              private static final long serialVersionUID = 1;

              @Override
              public AccessToken refreshAccessToken() {
                Lease current = lease.get();
                return new AccessToken(
                    current.require("gcs.oauth2.token"), Date.from(current.expires()));
              }
            });
  }

  /** The headers that say who calls. */
  Map<String, List<String>> headers() {
    try {
      return credentials().getRequestMetadata(SERVICE);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  /** For a token that was refused before its time. */
  void renew() {
    try {
      credentials().refresh();
    } catch (IOException e) {
      throw explain(e);
    }
  }

  private synchronized GoogleCredentials credentials() {
    if (credentials == null) {
      try {
        GoogleCredentials found = finder.find();
        credentials = found.createScopedRequired() ? found.createScoped(SCOPE) : found;
      } catch (IOException | IllegalArgumentException e) {
        // Not quoted: a parser's message can hold a part of the key.
        throw TrifoldException.failed(
            ErrorCode.CREDENTIALS_MISSING,
            "No Google credentials were found, or their file cannot be read.",
            "Run gcloud auth application-default login, or set GOOGLE_APPLICATION_CREDENTIALS to a key file.");
      }
    }
    return credentials;
  }

  private static TrifoldException explain(IOException e) {
    if (Thread.currentThread().isInterrupted()) {
      return StoreCall.interrupted();
    }
    var text = new StringBuilder();
    boolean network = false;
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      text.append(cause.getMessage()).append('\n');
      network |=
          cause instanceof SocketException
              || cause instanceof SocketTimeoutException
              || cause instanceof UnknownHostException
              || (cause instanceof HttpResponseException reply && reply.getStatusCode() >= 500)
              || (cause instanceof Retryable failure && failure.isRetryable());
    }
    if (network) {
      return new TrifoldException(
          TrifoldException.Kind.TRANSIENT,
          ErrorCode.STORAGE_ERROR,
          "Google's token service did not answer.",
          "Check the network, or try again later.");
    }
    if (text.toString().matches("(?is).*(expired|reauth|stale).*")) {
      return TrifoldException.failed(
          ErrorCode.CREDENTIALS_EXPIRED,
          "The Google credentials have expired or were revoked.",
          "Run gcloud auth application-default login again, or use a service account.");
    }
    return TrifoldException.failed(
        ErrorCode.CREDENTIALS_REJECTED,
        "Google gave no token for the credentials.",
        "Check that the key and its service account are enabled, and this machine's clock.");
  }
}
