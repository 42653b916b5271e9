package dev.trifold.store.s3;

import dev.trifold.aws.AwsCall;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import dev.trifold.store.objects.ObjectBody;
import dev.trifold.store.objects.ObjectClient;
import dev.trifold.store.objects.Retry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartCopyRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/**
 * Uploads one object, and holds one part in memory. The multipart upload begins once there is more
 * than one part, and S3 itself copies the ranges that are long enough to be parts.
 */
final class MultipartUpload extends SplicingStream {
  static final int PART_BYTES = 16 << 20;

  /** S3's minimum for every part but the last. */
  private static final int MIN_PART_BYTES = 5 << 20;

  /** S3 allows 5 GB, but says nothing while it copies, and a silent connection is given up. */
  private static final long MAX_COPIED_PART_BYTES = 128 << 20;

  private final S3Connection s3;
  private final Retry retry;
  private final Location file;
  private final Ranges ranges;
  private final boolean equalParts;
  private final String key;
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private final List<CompletedPart> sent = new ArrayList<>();
  private @Nullable String upload;
  private boolean hasUnequalParts;

  /** With {@code equalParts}, every range passes through this process. */
  MultipartUpload(S3Connection s3, Retry retry, Location file, Ranges ranges, boolean equalParts) {
    this.equalParts = equalParts;
    this.retry = retry;
    this.s3 = s3;
    this.file = file;
    this.ranges = ranges;
    this.key = ObjectClient.keyOf(file);
  }

  @Override
  public void copy(Location from, long offset, long length) throws IOException {
    // Bytes that wait for a part take from the range what they need to make one.
    long padding = pending.size() == 0 ? 0 : Math.max(0, MIN_PART_BYTES - pending.size());
    long done = 0;
    if (!equalParts && from.scheme().equals(file.scheme()) && length - padding >= MIN_PART_BYTES) {
      hasUnequalParts = true;
      copyThrough(ranges, from, offset, padding);
      send();
      done = padding;
      for (long parts = (length - done - 1) / MAX_COPIED_PART_BYTES + 1; parts > 0; parts--) {
        long bytes = (length - done) / parts;
        if (!copyPart(from, offset + done, bytes)) {
          break;
        }
        done += bytes;
      }
    }
    copyThrough(ranges, from, offset + done, length - done);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    int done = 0;
    while (done < length) {
      if (pending.size() == PART_BYTES) {
        send();
      }
      int taken = Math.min(length - done, PART_BYTES - pending.size());
      pending.write(bytes, offset + done, taken);
      done += taken;
    }
  }

  /**
   * Takes what puts an object that fits in one part.
   *
   * @return false if the store wants parts of one size, as Cloudflare R2 does
   */
  boolean complete(Consumer<ObjectBody> putWhole) {
    if (upload == null) {
      putWhole.accept(ObjectBody.of(pending.toByteArray()));
      return true;
    }
    send();
    return call(
        () -> {
          try {
            s3.client()
                .completeMultipartUpload(
                    request ->
                        request
                            .bucket(file.authority())
                            .key(key)
                            .uploadId(upload)
                            .multipartUpload(whole -> whole.parts(sent))
                            .requestPayer(s3.payer()));
            upload = null;
            return true;
          } catch (SdkException e) {
            if (hasUnequalParts && AwsCall.codeOf(e).equals("InvalidPart")) {
              return false;
            }
            throw e;
          }
        });
  }

  /** Drops the parts of an upload that was not completed, whatever ended it. */
  void abort() {
    // A sync that was stopped must still get this one request out.
    boolean interrupted = Thread.interrupted();
    try {
      if (upload != null) {
        s3.client()
            .abortMultipartUpload(
                request ->
                    request
                        .bucket(file.authority())
                        .key(key)
                        .uploadId(upload)
                        .requestPayer(s3.payer()));
      }
    } catch (SdkException | TrifoldException e) {
      LoggerFactory.getLogger(MultipartUpload.class)
          .debug("The upload of {} was not aborted.", file);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * False if the store will not, as between regions through a VPC endpoint. Reading the range then
   * works, or names the cause.
   */
  private boolean copyPart(Location from, long offset, long length) {
    int number = sent.size() + 1;
    var request =
        UploadPartCopyRequest.builder()
            .sourceBucket(from.authority())
            .sourceKey(ObjectClient.keyOf(from))
            .copySourceRange("bytes=" + offset + "-" + (offset + length - 1))
            .destinationBucket(file.authority())
            .destinationKey(key)
            .uploadId(begin())
            .partNumber(number)
            .requestPayer(s3.payer());
    return call(
        () -> {
          try {
            String tag = s3.client().uploadPartCopy(request.build()).copyPartResult().eTag();
            return sent.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
          } catch (SdkException e) {
            if (AwsCall.statusOf(e) / 100 == 4 || AwsCall.statusOf(e) == 501) {
              return false;
            }
            throw e;
          }
        });
  }

  private String begin() {
    if (upload == null) {
      upload =
          call(() ->
                  s3.client()
                      .createMultipartUpload(
                          request ->
                              request
                                  .bucket(file.authority())
                                  .key(key)
                                  .contentType(S3Connection.CONTENT_TYPE)
                                  .serverSideEncryption(s3.settings().sse().orElse(null))
                                  .ssekmsKeyId(s3.settings().sseKmsKeyId().orElse(null))
                                  .requestPayer(s3.payer())))
              .uploadId();
    }
    return upload;
  }

  private void send() {
    if (pending.size() == 0) {
      return;
    }
    ObjectBody part = ObjectBody.of(pending.toByteArray());
    pending.reset();
    int number = sent.size() + 1;
    var request =
        UploadPartRequest.builder()
            .bucket(file.authority())
            .key(key)
            .uploadId(begin())
            .partNumber(number)
            .contentMD5(part.md5())
            .requestPayer(s3.payer());
    String tag =
        call(() -> s3.client().uploadPart(request.build(), S3Connection.content(part))).eTag();
    sent.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
  }

  private <T> T call(Supplier<T> request) {
    return retry.call(() -> s3.call(S3Connection.Access.WRITE, file, request));
  }
}
