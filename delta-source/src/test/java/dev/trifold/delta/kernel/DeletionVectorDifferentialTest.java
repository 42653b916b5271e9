package dev.trifold.delta.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.action.StoredDeletionVector;
import dev.trifold.delta.action.VectorDescriptor;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.delta.kernel.internal.deletionvectors.DeletionVectorStoredBitmap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.roaringbitmap.RoaringBitmap;

/** Holds our decoding of deletion vectors against Delta Kernel's. */
class DeletionVectorDifferentialTest {
  private final Location table = Location.parse("s3://lake/trips");
  private final Storage storage = new MemoryStorage(Clock.systemUTC());
  private final Random random = new Random(3);

  @ParameterizedTest
  @CsvSource({"u, true", "u, false", "p, true", "p, false", "i, true", "i, false"})
  void decodesRandomVectorsAsKernelDoes(String storageType, boolean portable) throws IOException {
    var files =
        DefaultEngine.create(new KernelFileIO(table, storage, LogSlice.WHOLE))
            .getFileSystemClient();
    for (int round = 0; round < 10; round++) {
      List<RoaringBitmap> buckets = Stream.generate(this::bitmap).limit(1 + round % 3).toList();
      VectorDescriptor stored =
          store(
              storageType,
              serialize(buckets, portable),
              buckets.stream().mapToLong(RoaringBitmap::getLongCardinality).sum());
      var kernels =
          new DeletionVectorDescriptor(
              storageType,
              stored.pathOrInline(),
              Optional.of((int) stored.offset()).filter(offset -> offset >= 0),
              stored.bytes(),
              stored.cardinality());

      LongStream.Builder ours = LongStream.builder();
      new StoredDeletionVector(table, storage, stored).positions().forEachRemaining(ours);

      assertThat(ours.build().toArray())
          .isNotEmpty()
          .isEqualTo(
              new DeletionVectorStoredBitmap(kernels, Optional.of(KernelFileIO.ROOT))
                  .load(files)
                  .toArray());
    }
  }

  /** Has containers of all three kinds: sparse, dense and runs. */
  private RoaringBitmap bitmap() {
    var bitmap =
        RoaringBitmap.bitmapOf(random.ints(1 + random.nextInt(50), 0, Integer.MAX_VALUE).toArray());
    bitmap.add(random.ints(random.nextInt(9000), 0, 1 << 16).toArray());
    bitmap.add(1L << 20, (1L << 20) + random.nextInt(5000));
    bitmap.runOptimize();
    return bitmap;
  }

  private static byte[] serialize(List<RoaringBitmap> buckets, boolean portable) {
    ByteBuffer data = ByteBuffer.allocate(1 << 17).order(ByteOrder.LITTLE_ENDIAN);
    if (portable) {
      data.putInt(1681511377).putLong(buckets.size());
    } else {
      data.putInt(1681511376).putInt(buckets.size());
    }
    for (int high = 0; high < buckets.size(); high++) {
      data.putInt(portable ? high : buckets.get(high).serializedSizeInBytes());
      buckets.get(high).serialize(data);
    }
    return Arrays.copyOf(data.array(), data.position());
  }

  private VectorDescriptor store(String storageType, byte[] data, long cardinality) {
    if (storageType.equals("i")) {
      return new VectorDescriptor("i", Base85Codec.encodeBytes(data), -1, data.length, cardinality);
    }
    var name = new UUID(random.nextLong(), random.nextLong());
    String prefix = random.nextBoolean() ? "" : "ab";
    Location file =
        (prefix.isEmpty() ? table : table.resolve(prefix))
            .resolve("deletion_vector_" + name + ".bin");
    var checksum = new CRC32();
    checksum.update(data);
    int offset = 1 + random.nextInt(100);
    storage.write(
        file,
        ByteBuffer.allocate(offset + data.length + 8)
            .position(offset)
            .putInt(data.length)
            .put(data)
            .putInt((int) checksum.getValue())
            .array());
    return new VectorDescriptor(
        storageType,
        storageType.equals("p") ? file.toString() : prefix + Base85Codec.encodeUUID(name),
        offset,
        data.length,
        cardinality);
  }
}
