package dev.trifold.server.iceberg;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.trifold.server.http.Reply;
import dev.trifold.server.http.Request;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * Keeps the loads of a long history fast: its metadata is read and compressed once for all readers.
 */
final class CompressedBodies {
  private static final String JSON = "application/json";
  private static final long MIN_BYTES = 256 << 10;
  private static final long MAX_BYTES = 32 << 20;
  private static final long MAX_CACHED_BYTES = 16 << 20;
  private static final Pattern TAKES_GZIP =
      Pattern.compile("(?i)(^|,)\\s*gzip\\s*(;\\s*q=(1|0\\.0*[1-9])[0-9.]*\\s*)?(,|$)");

  private final Cache<String, byte[]> byTag =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_BYTES)
          .<String, byte[]>weigher((tag, body) -> body.length)
          .build();

  /** Equal tags must stand for equal bodies. */
  Reply reply(Request request, String tag, long bytes, Supplier<InputStream> body) {
    if (bytes < MIN_BYTES
        || bytes > MAX_BYTES
        || !TAKES_GZIP.matcher(request.header("Accept-Encoding").orElse("")).find()) {
      return Reply.streaming(JSON, body.get());
    }
    return Reply.streaming(
            JSON, new ByteArrayInputStream(requireNonNull(byTag.get(tag, any -> compress(body)))))
        .withHeader("Content-Encoding", "gzip");
  }

  private static byte[] compress(Supplier<InputStream> body) {
    var compressed = new ByteArrayOutputStream();
    try (InputStream in = body.get();
        var out =
            new GZIPOutputStream(compressed, 64 << 10) {
              {
                def.setLevel(Deflater.BEST_SPEED);
              }
            }) {
      in.transferTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return compressed.toByteArray();
  }
}
