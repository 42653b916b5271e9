package dev.trifold.store.hdfs;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.store.StoreCall;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.UnknownHostException;
import javax.security.sasl.SaslException;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.InvalidPathException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.hdfs.protocol.QuotaExceededException;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.KerberosAuthException;
import org.apache.hadoop.security.token.SecretManager.InvalidToken;

/** The meaning of Hadoop's errors. */
final class HdfsErrors {
  private HdfsErrors() {}

  /** Also true of a path that takes a file for a folder. */
  static boolean isMissing(IOException e) {
    return has(e, FileNotFoundException.class) || leadsThroughAFile(e);
  }

  /** Whether the error, or a cause of it, has the type here or had it on the server. */
  static boolean has(Throwable thrown, Class<? extends Exception> type) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (type.isInstance(
          cause instanceof RemoteException remote ? remote.unwrapRemoteException() : cause)) {
        return true;
      }
    }
    return false;
  }

  static TrifoldException explain(StoreCall call, Exception e) {
    String text = String.valueOf(e.getMessage());
    String quoted = " (" + StoreCall.quotable(text) + ")";
    if (e instanceof UnsupportedOperationException && text.contains("getSubject")) {
      return call.failed(
          ErrorCode.STORAGE_ERROR,
          "Hadoop's client does not run on this Java",
          "Set JAVA_HOME to Java 17.");
    }
    boolean signIn =
        has(e, SaslException.class)
            || has(e, KerberosAuthException.class)
            || text.contains("cannot authenticate via")
            || text.contains("authentication is not enabled");
    // A message about a token is not quoted, since it describes the token.
    if (has(e, InvalidToken.class) || (signIn && text.contains("expired"))) {
      return call.failed(
          ErrorCode.CREDENTIALS_EXPIRED,
          "the Kerberos ticket or the delegation token has expired",
          "Run kinit again, or set KRB5PRINCIPAL and KRB5KEYTAB.");
    }
    if (signIn) {
      return call.failed(
          ErrorCode.CREDENTIALS_MISSING,
          "the cluster needs Kerberos, and there is no valid ticket",
          "Run kinit, and set HADOOP_CONF_DIR to the cluster's config.");
    }
    if (leadsThroughAFile(e) || has(e, FileAlreadyExistsException.class)) {
      return call.failed(
          ErrorCode.STORAGE_ERROR, "another file is in the way" + quoted, "Move it away.");
    }
    if (has(e, AccessControlException.class)) {
      return call.failed(
          ErrorCode.ACCESS_DENIED,
          "access is denied" + quoted,
          "Let this user read the table and write its targets' folders.");
    }
    if (has(e, QuotaExceededException.class)) {
      return call.failed(
          ErrorCode.DISK_FULL, "a quota is used up" + quoted, "Raise it, and sync again.");
    }
    if (has(e, UnknownHostException.class)) {
      return call.unavailable(
          "the name is neither a known host nor a name service of the config in HADOOP_CONF_DIR");
    }
    if (e instanceof IllegalArgumentException || has(e, InvalidPathException.class)) {
      return call.failed(
          ErrorCode.BAD_LOCATION,
          "Hadoop refuses it" + quoted,
          "Check the location, and the Hadoop config.");
    }
    return e instanceof RemoteException
        ? call.unavailable("HDFS refused" + quoted)
        : call.unanswered("HDFS", e);
  }

  private static boolean leadsThroughAFile(Exception e) {
    return has(e, ParentNotDirectoryException.class)
        || (has(e, AccessControlException.class)
            && String.valueOf(e.getMessage()).contains("is not a directory"));
  }
}
