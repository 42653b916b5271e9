package dev.trifold.store.s3;

import dev.trifold.aws.AwsCall;
import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import dev.trifold.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartCopyRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.utils.Md5Utils;

/** Puts one object, in parts if it is large. Throws the SDK's own errors, for callers to judge. */
final class ObjectPuts {
  static final int PART_BYTES = 16 << 20;

  /** S3's minimum for every part but the last. */
  private static final int MIN_PART_BYTES = 5 << 20;

  /** S3 allows 5 GB, but says nothing while it copies, and a silent connection is given up. */
  private static final long MAX_COPIED_PART_BYTES = 128 << 20;

  private static final String CONTENT_TYPE = "application/octet-stream";

  private final S3Connection s3;
  private final @Nullable String sse;
  private final @Nullable String kmsKey;

  ObjectPuts(S3Connection s3) {
    this.s3 = s3;
    this.sse = s3.settings().sse().orElse(null);
    this.kmsKey = s3.settings().sseKmsKeyId().orElse(null);
  }

  void put(Location file, byte[] content, Condition condition) {
    if (content.length > PART_BYTES) {
      stream(file, out -> out.write(content), condition);
      return;
    }
    s3.client()
        .putObject(
            request ->
                request
                    .bucket(file.authority())
                    .key(S3Connection.key(file))
                    .contentMD5(Md5Utils.md5AsBase64(content))
                    .ifNoneMatch(condition.ifNoneMatch())
                    .ifMatch(condition.ifMatch())
                    .serverSideEncryption(sse)
                    .ssekmsKeyId(kmsKey)
                    .requestPayer(s3.payer()),
            body(content));
  }

  /** Holds one part in memory. Content that fits in one is put whole. */
  void stream(Location file, Storage.Content content, Condition condition) {
    splice(
        file,
        content::writeTo,
        (other, offset, length) -> {
          throw new IllegalStateException("plain content names no file");
        },
        condition);
  }

  /** Like {@link #stream}. S3 itself copies the ranges that are long enough to be parts. */
  void splice(
      Location file, Storage.Spliced content, SplicingStream.Ranges ranges, Condition condition) {
    var parts = new Parts(file, ranges);
    try {
      content.writeTo(parts);
      parts.complete(condition);
    } catch (IOException e) {
      parts.abort(e);
      throw new UncheckedIOException(e);
    } catch (RuntimeException e) {
      parts.abort(e);
      throw e;
    }
  }

  /** A multipart upload, which begins once there is more than one part. */
  private final class Parts extends SplicingStream {
    private final Location file;
    private final Ranges ranges;
    private final String key;
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private final List<CompletedPart> sent = new ArrayList<>();
    private @Nullable String upload;

    Parts(Location file, Ranges ranges) {
      this.file = file;
      this.ranges = ranges;
      this.key = S3Connection.key(file);
    }

    @Override
    public void copy(Location from, long offset, long length) throws IOException {
      // Bytes that wait for a part take from the range what they need to make one.
      long padding = pending.size() == 0 ? 0 : Math.max(0, MIN_PART_BYTES - pending.size());
      long done = 0;
      if (from.scheme().equals(file.scheme()) && length - padding >= MIN_PART_BYTES) {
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

    void complete(Condition condition) {
      if (upload == null) {
        put(file, pending.toByteArray(), condition);
        return;
      }
      send();
      s3.client()
          .completeMultipartUpload(
              request ->
                  request
                      .bucket(file.authority())
                      .key(key)
                      .uploadId(upload)
                      .multipartUpload(whole -> whole.parts(sent))
                      .ifNoneMatch(condition.ifNoneMatch())
                      .ifMatch(condition.ifMatch())
                      .requestPayer(s3.payer()));
    }

    void abort(Exception cause) {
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
      } catch (SdkException notAborted) {
        cause.addSuppressed(notAborted);
      }
    }

    /**
     * False if the store will not, as between regions through a VPC endpoint. Reading the range
     * then works, or names the cause.
     */
    private boolean copyPart(Location from, long offset, long length) {
      int number = sent.size() + 1;
      var request =
          UploadPartCopyRequest.builder()
              .sourceBucket(from.authority())
              .sourceKey(S3Connection.key(from))
              .copySourceRange("bytes=" + offset + "-" + (offset + length - 1))
              .destinationBucket(file.authority())
              .destinationKey(key)
              .uploadId(begin())
              .partNumber(number)
              .requestPayer(s3.payer());
      try {
        String tag = s3.client().uploadPartCopy(request.build()).copyPartResult().eTag();
        sent.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
        return true;
      } catch (SdkException e) {
        if (AwsCall.statusOf(e) / 100 == 4 || AwsCall.statusOf(e) == 501) {
          return false;
        }
        throw e;
      }
    }

    private String begin() {
      if (upload == null) {
        upload =
            s3.client()
                .createMultipartUpload(
                    request ->
                        request
                            .bucket(file.authority())
                            .key(key)
                            .contentType(CONTENT_TYPE)
                            .serverSideEncryption(sse)
                            .ssekmsKeyId(kmsKey)
                            .requestPayer(s3.payer()))
                .uploadId();
      }
      return upload;
    }

    private void send() {
      if (pending.size() == 0) {
        return;
      }
      byte[] part = pending.toByteArray();
      pending.reset();
      int number = sent.size() + 1;
      var request =
          UploadPartRequest.builder()
              .bucket(file.authority())
              .key(key)
              .uploadId(begin())
              .partNumber(number)
              .contentMD5(Md5Utils.md5AsBase64(part))
              .requestPayer(s3.payer());
      sent.add(
          CompletedPart.builder()
              .partNumber(number)
              .eTag(s3.client().uploadPart(request.build(), body(part)).eTag())
              .build());
    }
  }

  /** Unlike {@code RequestBody.fromBytes}, this does not copy the content. */
  private static RequestBody body(byte[] content) {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(content), content.length, CONTENT_TYPE);
  }
}
