package dev.trifold.store.s3;

import dev.trifold.aws.AwsCall;
import dev.trifold.storage.StoredFile;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/** What must hold for a put to take effect, as the values of its two headers. */
record Condition(@Nullable String ifNoneMatch, @Nullable String ifMatch) {
  static final Condition NONE = new Condition(null, null);
  static final Condition ABSENT = new Condition("*", null);

  static Condition tagged(String tag) {
    return new Condition(null, quoted(tag));
  }

  String header() {
    return ifMatch == null ? "If-None-Match" : "If-Match";
  }

  boolean holdsFor(Optional<StoredFile> stored) {
    return ifMatch == null
        ? stored.isEmpty()
        : stored.isPresent() && ifMatch.equals(quoted(stored.get().tag()));
  }

  private static String quoted(String tag) {
    return '"' + tag + '"';
  }

  /** A replace of an object that is gone answers 404, and not 412. */
  static boolean isUnmet(SdkException e) {
    return AwsCall.statusOf(e) == 412 || AwsCall.codeOf(e).equals("NoSuchKey");
  }
}
