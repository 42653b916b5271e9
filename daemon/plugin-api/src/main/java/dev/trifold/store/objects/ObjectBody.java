package dev.trifold.store.objects;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Storage;
import dev.trifold.store.StoreCall;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The content of one put, which can be sent again. What does not fit in memory waits in a temporary
 * file, so that a put is always one request, and a crash leaves no parts in the store.
 */
public final class ObjectBody implements AutoCloseable {
  private static final int MAX_BYTES_IN_MEMORY = 8 << 20;

  private final MessageDigest digest = newDigest();
  private byte[] held = new byte[0];
  private @Nullable FileChannel spilled;
  private long length;
  private String md5 = "";

  private ObjectBody() {}

  public static ObjectBody of(byte[] content) {
    var body = new ObjectBody();
    body.held = content;
    body.length = content.length;
    body.md5 = Base64.getEncoder().encodeToString(body.digest.digest(content));
    return body;
  }

  static ObjectBody of(Storage.Content content) {
    var body = new ObjectBody();
    try {
      var out = new BufferedOutputStream(body.new Sink(), 64 << 10);
      content.writeTo(out);
      out.flush();
      body.md5 = Base64.getEncoder().encodeToString(body.digest.digest());
      return body;
    } catch (IOException e) {
      body.close();
      throw new UncheckedIOException(e);
    } catch (RuntimeException | Error e) {
      body.close();
      throw e;
    }
  }

  public long length() {
    return length;
  }

  /** In Base64, for the store to check. */
  public String md5() {
    return md5;
  }

  /** Reads the stream to its end. */
  boolean isContentOf(InputStream stored) {
    try (var in = new DigestInputStream(stored, newDigest())) {
      in.transferTo(OutputStream.nullOutputStream());
      return md5.equals(Base64.getEncoder().encodeToString(in.getMessageDigest().digest()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** From the start. Streams do not disturb each other, and need no closing. */
  public InputStream open() {
    FileChannel file = spilled;
    if (file == null) {
      return new ByteArrayInputStream(held, 0, (int) length);
    }
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] single = new byte[1];
        return read(single, 0, 1) < 0 ? -1 : single[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int offset, int count) throws IOException {
        int read = file.read(ByteBuffer.wrap(into, offset, count), position);
        position += Math.max(0, read);
        return read;
      }
    };
  }

  @Override
  public void close() {
    try {
      if (spilled != null) {
        spilled.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(ObjectBody.class).debug("A temporary file did not close.", e);
    }
  }

  private final class Sink extends OutputStream {
    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) {
      digest.update(bytes, offset, count);
      if (length + count > MAX_BYTES_IN_MEMORY) {
        spill(bytes, offset, count);
      } else {
        if (length + count > held.length) {
          held = Arrays.copyOf(held, (int) Math.min(MAX_BYTES_IN_MEMORY, 2 * length + count));
        }
        System.arraycopy(bytes, offset, held, (int) length, count);
      }
      length += count;
    }
  }

  private void spill(byte[] bytes, int offset, int count) {
    try {
      if (spilled == null) {
        spilled =
            FileChannel.open(
                Files.createTempFile("trifold", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        Channels.newOutputStream(spilled).write(held, 0, (int) length);
        held = new byte[0];
      }
      Channels.newOutputStream(spilled).write(bytes, offset, count);
    } catch (IOException e) {
      throw Thread.currentThread().isInterrupted()
          ? StoreCall.interrupted()
          : TrifoldException.failed(
              ErrorCode.STORAGE_ERROR,
              "An upload of this size needs a temporary file: " + e.getMessage() + ".",
              "Give it a folder with JAVA_OPTS=-Djava.io.tmpdir=<folder>.");
    }
  }

  private static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
