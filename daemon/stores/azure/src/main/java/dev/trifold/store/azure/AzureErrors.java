package dev.trifold.store.azure;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.PercentEscapes;
import dev.trifold.store.StoreCall;
import dev.trifold.store.azure.AzureEnvironment.Account;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The meaning of Azure's errors. Their text is never quoted, since it repeats what was signed. */
final class AzureErrors {
  private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");

  private AzureErrors() {}

  /** 0 if no reply came. */
  static int statusOf(RuntimeException e) {
    return e instanceof HttpResponseException reply && reply.getResponse() != null
        ? reply.getResponse().getStatusCode()
        : 0;
  }

  /** Empty if Azure gave none. */
  static String codeOf(RuntimeException e) {
    return e instanceof HttpResponseException reply && reply.getResponse() != null
        ? Objects.requireNonNullElse(reply.getResponse().getHeaderValue(ERROR_CODE), "")
        : "";
  }

  /** Whether the blob is missing, and not its container. */
  static boolean isMissing(RuntimeException e) {
    return statusOf(e) == 404 && !isContainerMissing(e);
  }

  static TrifoldException explain(StoreCall call, Account account, RuntimeException e) {
    Optional<TrifoldException> ours = TrifoldException.within(e);
    if (ours.isPresent()) {
      return ours.get();
    }
    int status = statusOf(e);
    String answer = "Azure answered " + (status + " " + StoreCall.quotable(codeOf(e))).strip();
    if (status == 0) {
      return call.unanswered("Azure", e);
    }
    if (isContainerMissing(e)) {
      return call.failed(
          ErrorCode.BUCKET_MISSING,
          "the container does not exist in the account " + account.name(),
          "Check both names.");
    }
    if (status == 401 || status == 403) {
      return refusal(call, account, e);
    }
    if (codeOf(e).equals("BlobArchived") || codeOf(e).equals("BlobBeingRehydrated")) {
      return call.failed(
          ErrorCode.OBJECT_ARCHIVED, "the blob is archived", "Rehydrate it to an online tier.");
    }
    if (status >= 500 || status == 408 || status == 429 || codeOf(e).equals("Md5Mismatch")) {
      return call.unavailable(answer);
    }
    return call.failed(
        ErrorCode.STORAGE_ERROR, answer, "Look that code up in the Blob service's list.");
  }

  private static boolean isContainerMissing(RuntimeException e) {
    return Set.of("ContainerNotFound", "FilesystemNotFound", "WorkspaceNotFound")
        .contains(codeOf(e));
  }

  private static TrifoldException refusal(StoreCall call, Account account, RuntimeException e) {
    String text = String.valueOf(e.getMessage());
    String code = StoreCall.quotable(codeOf(e));
    // A reply to HEAD has no text, but a SAS says itself when it ends.
    if ((account.key().isEmpty() && account.sas().filter(AzureErrors::hasExpired).isPresent())
        || text.contains("token is expired")) {
      return call.failed(
          ErrorCode.CREDENTIALS_EXPIRED,
          "the Azure " + (account.sas().isPresent() ? "SAS" : "token") + " has expired",
          "Renew it, or use a managed identity, which renews itself.");
    }
    if (text.contains("date header too old")) {
      return call.failed(
          ErrorCode.CLOCK_SKEWED, "Azure finds the request too old", "Set this machine's clock.");
    }
    if (statusOf(e) == 401
        || code.equals("AuthenticationFailed")
        || code.equals("KeyBasedAuthenticationNotPermitted")) {
      return call.failed(
          ErrorCode.CREDENTIALS_REJECTED,
          "Azure does not accept the credentials (" + code + ")",
          "Check that the key, the SAS or the tenant is that of the account "
              + account.name()
              + ".");
    }
    boolean changes =
        call.action() == StoreCall.Action.WRITE || call.action() == StoreCall.Action.DELETE;
    String remedy;
    if (account.key().isPresent()) {
      remedy = "Check the key";
    } else if (account.sas().isPresent()) {
      remedy = "Use a valid SAS with the permissions " + (changes ? "rcwdl" : "rl");
    } else {
      remedy =
          "Give this identity the role Storage Blob Data " + (changes ? "Contributor" : "Reader");
    }
    return call.failed(
        ErrorCode.ACCESS_DENIED,
        "access is denied" + (code.isEmpty() ? "" : " (" + code + ")"),
        remedy + ", and check the account's firewall.");
  }

  private static boolean hasExpired(String sas) {
    for (String field : sas.split("[?&]")) {
      if (field.startsWith("se=")) {
        String end = PercentEscapes.decode(field.substring("se=".length()));
        try {
          return OffsetDateTime.parse(end.contains("T") ? end : end + "T00:00Z")
              .toInstant()
              .isBefore(Instant.now());
        } catch (DateTimeParseException e) {
          return false;
        }
      }
    }
    return false;
  }
}
