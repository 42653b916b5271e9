package dev.trifold.server.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.trifold.config.HttpSettings;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.ConfigNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Reads a certificate chain and its key. No error quotes a file's content. */
final class PemFiles {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);
  private static final Map<String, String> SIGNATURES =
      Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");
  private static final int DER_SEQUENCE = 0x30;
  private static final int DER_OCTETS = 0x04;
  private static final byte[] DER_VERSION_ZERO = {0x02, 0x01, 0x00};

  private record Block(String label, String text) {
    byte[] der() {
      return Base64.getMimeDecoder().decode(text);
    }
  }

  private PemFiles() {}

  static SSLContext context(HttpSettings.Tls files) {
    List<Certificate> chain = certificates(files.certificates());
    PrivateKey key = key(files, chain.get(0).getPublicKey());
    try {
      // The store never leaves memory, so its password protects nothing.
      char[] password = "trifold".toCharArray();
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("trifold", key, password, chain.toArray(Certificate[]::new));
      var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      managers.init(store, password);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(managers.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw error(
          files.certificates(),
          "The certificates cannot be used: " + e.getMessage() + ".",
          "Put the server's own first, and after each one its issuer's.");
    }
  }

  private static List<Certificate> certificates(Path file) {
    String remedy = "Give a PEM file with the server's certificate first, and then its issuers'.";
    List<Certificate> chain = new ArrayList<>();
    try {
      for (Block block : blocks(file)) {
        if (block.label().equals("CERTIFICATE")) {
          chain.add(
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(new ByteArrayInputStream(block.der())));
        }
      }
    } catch (CertificateException | IllegalArgumentException e) {
      throw error(file, "Certificate " + (chain.size() + 1) + " is damaged.", remedy);
    }
    if (chain.isEmpty()) {
      throw error(file, "The file has no BEGIN CERTIFICATE block.", remedy);
    }
    return chain;
  }

  private static PrivateKey key(HttpSettings.Tls files, PublicKey certified) {
    String signature = SIGNATURES.get(certified.getAlgorithm());
    if (signature == null) {
      throw error(
          files.certificates(),
          "The certificate has a key of type " + certified.getAlgorithm() + ".",
          "Use one with an RSA, EC or EdDSA key.");
    }
    Block block = keyBlock(files.key());
    try {
      byte[] pkcs8 =
          block.label().equals("PRIVATE KEY") ? block.der() : asPkcs8(block.der(), certified);
      PrivateKey key =
          KeyFactory.getInstance(certified.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      if (arePair(key, certified, Signature.getInstance(signature))) {
        return key;
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw notThePair(files);
    }
    throw notThePair(files);
  }

  private static Block keyBlock(Path file) {
    Block block =
        blocks(file).stream()
            .filter(found -> found.label().matches("((RSA|EC|ENCRYPTED) )?PRIVATE KEY"))
            .findFirst()
            .orElseThrow(
                () ->
                    error(
                        file,
                        "The file has no BEGIN PRIVATE KEY block.",
                        "Give a PEM key in PKCS#8, PKCS#1 or SEC1 form."));
    if (block.label().startsWith("ENCRYPTED") || block.text().contains("Proc-Type:")) {
      throw error(
          file,
          "The key is encrypted.",
          "Decrypt it with openssl pkey, into a file that only Trifold's user can read.");
    }
    return block;
  }

  /** Otherwise the daemon would start, and every handshake would fail. */
  private static boolean arePair(PrivateKey key, PublicKey certified, Signature signature)
      throws GeneralSecurityException {
    signature.initSign(key);
    signature.update(certified.getEncoded());
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    signature.update(certified.getEncoded());
    return signature.verify(signed);
  }

  /**
   * PKCS#8 is a PKCS#1 or SEC1 key behind a version and an algorithm identifier. The public key's
   * encoding starts with that same identifier.
   */
  private static byte[] asPkcs8(byte[] bare, PublicKey certified) {
    byte[] info = certified.getEncoded();
    int start = contentStart(info, 0);
    int end = contentStart(info, start) + contentLength(info, start);
    return der(
        DER_SEQUENCE,
        DER_VERSION_ZERO,
        Arrays.copyOfRange(info, start, end),
        der(DER_OCTETS, bare));
  }

  private static int contentStart(byte[] der, int element) {
    return element + 2 + (der[element + 1] < 0 ? der[element + 1] & 0x7f : 0);
  }

  private static int contentLength(byte[] der, int element) {
    return der[element + 1] < 0
        ? new BigInteger(1, der, element + 2, der[element + 1] & 0x7f).intValue()
        : der[element + 1];
  }

  private static byte[] der(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    var out = new ByteArrayOutputStream();
    out.write(tag);
    if (length >= 0x80) {
      int digits = Integer.BYTES - Integer.numberOfLeadingZeros(length) / Byte.SIZE;
      out.write(0x80 | digits);
      for (int i = digits - 1; i > 0; i--) {
        out.write(length >> (i * Byte.SIZE));
      }
    }
    out.write(length);
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  private static List<Block> blocks(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return BLOCK
          .matcher(new String(in.readNBytes(MAX_BYTES), ISO_8859_1))
          .results()
          .map(match -> new Block(match.group(1), match.group(2)))
          .toList();
    } catch (AccessDeniedException e) {
      throw error(file, "Permission is denied.", "Let this user read the file.");
    } catch (IOException e) {
      throw error(file, "The file does not exist, or cannot be read.", "Check the path.");
    }
  }

  private static TrifoldException notThePair(HttpSettings.Tls files) {
    return error(
        files.key(),
        "The key is damaged, or is not that of the first certificate in "
            + files.certificates()
            + ".",
        "Give the matching key, and put the server's own certificate first.");
  }

  private static TrifoldException error(Path file, String problem, String remedy) {
    return ConfigNode.errorAt(file.toString(), problem, remedy);
  }
}
