package dev.trifold.store.s3;

import java.io.InputStream;
import java.util.Optional;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.Abortable;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * MinIO closes a connection after a 412, and does not say so. This keeps it out of the pool, where
 * it would fail a later call. Other stores keep theirs, since a new one costs a handshake.
 */
final class MinioHangUps implements ExecutionInterceptor {
  @Override
  public Optional<InputStream> modifyHttpResponseContent(
      Context.ModifyHttpResponse context, ExecutionAttributes attributes) {
    SdkHttpResponse reply = context.httpResponse();
    if (reply.statusCode() == 412
        && reply.matchingHeaders("Server").contains("MinIO")
        && context.responseBody().orElse(null) instanceof Abortable body) {
      // Reading the body would give the connection back. The status says all that is needed.
      body.abort();
      return Optional.of(InputStream.nullInputStream());
    }
    return context.responseBody();
  }
}
