package dev.trifold.conformance.aws;

import java.io.InputStream;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.blobstore.ForwardingBlobStore;
import org.gaul.s3proxy.blobstore.S3Exceptions;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;

/**
 * Gives racing puts with If-Match one winner, as S3 does. S3Proxy compares the tag first and writes
 * later, so on its own it lets several win. Uploads in parts are not covered: S3Proxy keeps their
 * condition from the store.
 */
final class AtomicIfMatch extends ForwardingBlobStore {
  AtomicIfMatch(BlobStore store) {
    super(store);
  }

  @Override
  public PutObjectResponse putBlob(PutObjectRequest request, InputStream payload) {
    if (request.ifMatch() == null) {
      return super.putBlob(request, payload);
    }
    synchronized (this) {
      HeadObjectResponse stored = blobMetadataIfPresent(request.bucket(), request.key());
      if (stored == null || !unquoted(stored.eTag()).equals(unquoted(request.ifMatch()))) {
        throw S3Exceptions.preconditionFailed(null);
      }
      return super.putBlob(request, payload);
    }
  }

  private static String unquoted(String tag) {
    return tag.replace("\"", "");
  }
}
