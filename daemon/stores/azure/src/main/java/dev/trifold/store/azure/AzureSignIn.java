package dev.trifold.store.azure;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.identity.CredentialUnavailableException;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import reactor.core.publisher.Mono;

/** Gets tokens from Microsoft Entra ID, and explains a failure to. */
final class AzureSignIn implements TokenCredential {
  /** A client secret, a refresh token, a session or a federated token that has run out. */
  private static final Pattern EXPIRED =
      Pattern.compile("AADSTS(7000222|700082|70008|70043|50173|700024)\\b");

  private static final Pattern REFUSAL = Pattern.compile("AADSTS\\d+");

  private final TokenCredential chain;

  AzureSignIn(TokenCredential chain) {
    this.chain = chain;
  }

  @Override
  public Mono<AccessToken> getToken(TokenRequestContext request) {
    return Mono.defer(() -> chain.getToken(request))
        .onErrorMap(RuntimeException.class, AzureSignIn::explain);
  }

  @Override
  public AccessToken getTokenSync(TokenRequestContext request) {
    try {
      return chain.getTokenSync(request);
    } catch (RuntimeException e) {
      throw explain(e);
    }
  }

  private static TrifoldException explain(RuntimeException e) {
    var text = new StringBuilder();
    boolean network = false;
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      text.append(cause.getMessage()).append('\n');
      network |= cause instanceof IOException;
    }
    Optional<String> refusal =
        REFUSAL.matcher(text).results().findFirst().map(found -> found.group());
    if (EXPIRED.matcher(text).find()) {
      return TrifoldException.failed(
          ErrorCode.CREDENTIALS_EXPIRED,
          "The Azure credentials have expired (" + refusal.orElseThrow() + ").",
          "Run az login again, or renew the client secret.");
    }
    if (refusal.isEmpty() && e instanceof CredentialUnavailableException) {
      return TrifoldException.failed(
          ErrorCode.CREDENTIALS_MISSING,
          "No Azure credentials were found.",
          "Run az login, use a managed identity, or set AZURE_STORAGE_CONNECTION_STRING for this account.");
    }
    if (refusal.isEmpty() && network) {
      return new TrifoldException(
          TrifoldException.Kind.TRANSIENT,
          ErrorCode.STORAGE_ERROR,
          "Microsoft Entra ID did not answer.",
          "Check the network, or try again later.");
    }
    return TrifoldException.failed(
        ErrorCode.CREDENTIALS_REJECTED,
        "Microsoft Entra ID gave no token (" + refusal.orElse(e.getClass().getSimpleName()) + ").",
        "Check AZURE_TENANT_ID, AZURE_CLIENT_ID and the secret, or run az login.");
  }
}
