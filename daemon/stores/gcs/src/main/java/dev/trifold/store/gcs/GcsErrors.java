package dev.trifold.store.gcs;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.HttpResponseException;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.store.StoreCall;
import java.io.IOException;
import java.net.HttpRetryException;
import java.util.Objects;

/** The meaning of Cloud Storage's errors. */
final class GcsErrors {
  private GcsErrors() {}

  /** 0 if no reply came. */
  static int statusOf(IOException e) {
    // The JDK reports a 401 to an upload in this way.
    if (e instanceof HttpRetryException refused) {
      return refused.responseCode();
    }
    return e instanceof HttpResponseException reply ? reply.getStatusCode() : 0;
  }

  /** Whether the object is missing. Only the text tells that from a missing bucket. */
  static boolean isMissing(IOException e) {
    return statusOf(e) == 404 && !textOf(e).contains("bucket does not exist");
  }

  static TrifoldException explain(StoreCall call, IOException e) {
    int status = statusOf(e);
    String answer = "Cloud Storage answered " + status + quoted(e);
    if (status == 0) {
      return call.unanswered("Cloud Storage", e);
    }
    if (status == 404) {
      return call.failed(
          ErrorCode.BUCKET_MISSING,
          "the bucket " + call.location().authority() + " does not exist",
          "Check its name.");
    }
    if (status == 401) {
      return call.failed(
          ErrorCode.CREDENTIALS_REJECTED,
          "Cloud Storage does not accept the credentials",
          "Run gcloud auth application-default login, or check GOOGLE_APPLICATION_CREDENTIALS.");
    }
    if (status == 403) {
      return call.failed(
          ErrorCode.ACCESS_DENIED,
          "access is denied" + quoted(e),
          "Allow " + permissionFor(call.action()) + " for these credentials.");
    }
    if (status >= 500 || status == 408 || status == 429) {
      return call.unavailable(answer);
    }
    return call.failed(ErrorCode.STORAGE_ERROR, answer, "Check the bucket's settings.");
  }

  private static String permissionFor(StoreCall.Action action) {
    return switch (action) {
      case READ -> "storage.objects.get";
      case LIST -> "storage.objects.list";
      case WRITE -> "storage.objects.create and storage.objects.delete";
      case DELETE -> "storage.objects.delete";
    };
  }

  private static String quoted(IOException e) {
    String text = StoreCall.quotable(textOf(e));
    return text.isEmpty() || text.matches("(?i).*(token|bearer|<html).*") ? "" : " (" + text + ")";
  }

  /** The error of a download is plain text. */
  private static String textOf(IOException e) {
    if (e instanceof GoogleJsonResponseException reply && reply.getDetails() != null) {
      return Objects.requireNonNullElse(reply.getDetails().getMessage(), "");
    }
    return e instanceof HttpResponseException reply
        ? Objects.requireNonNullElse(reply.getContent(), "")
        : "";
  }
}
