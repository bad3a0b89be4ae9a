package io.github.sparkrsd.runtime.net.keystore;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okio.Buffer;

/** Decodes PEM text, also when an option has lost its line breaks. */
final class Pem {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]+)-----([A-Za-z0-9+/=\\s]*+)-----END");

  /** In PKCS #8: version 0, and the algorithm rsaEncryption. */
  private static final byte[] RSA_PREAMBLE =
      HexFormat.of().parseHex("020100300d06092a864886f70d0101010500");

  private Pem() {}

  static boolean containsPem(String text) {
    return text.contains("-----BEGIN ");
  }

  static List<Certificate> parseCertificates(String text) throws GeneralSecurityException {
    List<Certificate> found = new ArrayList<>();
    for (byte[] der : decodeBlocks(text, "CERTIFICATE")) {
      found.add(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(der)));
    }
    return found;
  }

  static PrivateKey parsePrivateKey(String text) throws GeneralSecurityException {
    PKCS8EncodedKeySpec key =
        Stream.concat(
                decodeBlocks(text, "PRIVATE KEY").stream(),
                decodeBlocks(text, "RSA PRIVATE KEY").stream().map(Pem::toPkcs8))
            .map(PKCS8EncodedKeySpec::new)
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidKeySpecException(
                        "it has no unencrypted PRIVATE KEY or RSA PRIVATE KEY block; `openssl pkey` converts other kinds"));
    try {
      return KeyFactory.getInstance("RSA").generatePrivate(key);
    } catch (InvalidKeySpecException notRsa) {
      return KeyFactory.getInstance("EC").generatePrivate(key);
    }
  }

  private static List<byte[]> decodeBlocks(String text, String label) {
    return BLOCK
        .matcher(text.replace("\\n", "\n"))
        .results()
        .filter(block -> block.group(1).equals(label))
        .map(block -> Base64.getMimeDecoder().decode(block.group(2)))
        .toList();
  }

  /**
   * The JDK reads only PKCS #8, which is a SEQUENCE of the preamble and PKCS #1 as an OCTET STRING.
   */
  private static byte[] toPkcs8(byte[] pkcs1) {
    return new Buffer()
        .writeShort(0x3082)
        .writeShort(RSA_PREAMBLE.length + 4 + pkcs1.length)
        .write(RSA_PREAMBLE)
        .writeShort(0x0482)
        .writeShort(pkcs1.length)
        .write(pkcs1)
        .readByteArray();
  }
}
