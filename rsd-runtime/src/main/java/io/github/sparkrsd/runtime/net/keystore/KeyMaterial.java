package io.github.sparkrsd.runtime.net.keystore;

import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** The keys and certificates that an option holds or names: PEM, DER, PKCS #12 or JKS. */
public record KeyMaterial(String optionName, ByteString content) {
  /** CData's type names. Only the BLOB suffix matters; the format is detected from the content. */
  public enum Type {
    PFXFILE,
    PFXBLOB,
    JKSFILE,
    JKSBLOB,
    PEMKEY_FILE,
    PEMKEY_BLOB
  }

  /** A private key and its chain, which is empty if only the key was given. */
  public record Identity(PrivateKey key, List<Certificate> chain) {}

  public static KeyMaterial fromOption(
      Option<String> option, Type type, Settings settings, KeyFileReader files) {
    String value = settings.getValue(option).strip();
    try {
      if (Pem.containsPem(value)) {
        return new KeyMaterial(option.name(), ByteString.encodeUtf8(value));
      }
      byte[] content =
          type.name().endsWith("BLOB")
              ? Base64.getMimeDecoder().decode(value)
              : files.readFile(value);
      return new KeyMaterial(option.name(), ByteString.of(content));
    } catch (IOException | IllegalArgumentException e) {
      // The cause's message is omitted: the value that was used as a path may be the key itself.
      throw RsdException.ofFatal(
          "Option "
              + option.name()
              + " is not PEM text, a file that the driver can read, or Base64 with a BLOB type ("
              + e.getClass().getSimpleName()
              + ").");
    }
  }

  /** The first key whose certificate's subject contains {@code subject}; {@code *} matches any. */
  public Identity loadIdentity(String password, String subject) {
    try {
      if (Pem.containsPem(content.utf8())) {
        return new Identity(
            Pem.parsePrivateKey(content.utf8()), Pem.parseCertificates(content.utf8()));
      }
      KeyStore store = loadKeyStore(password);
      for (String alias : Collections.list(store.aliases())) {
        if (store.isKeyEntry(alias)
            && hasSubject(store.getCertificate(alias), subject)
            && store.getKey(alias, password.toCharArray()) instanceof PrivateKey key) {
          return new Identity(key, List.of(store.getCertificateChain(alias)));
        }
      }
      throw RsdException.ofFatal(
          "Option " + optionName + " holds no private key for the subject '" + subject + "'.");
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw createReadError(e);
    }
  }

  public List<Certificate> loadCertificates(String password) {
    try {
      List<Certificate> found =
          Pem.containsPem(content.utf8())
              ? Pem.parseCertificates(content.utf8())
              : loadBinaryCertificates(password);
      if (found.isEmpty()) {
        throw RsdException.ofFatal(
            "Option "
                + optionName
                + " holds no certificate. A trust store may need "
                + optionName
                + "Password.");
      }
      return found;
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw createReadError(e);
    }
  }

  private List<Certificate> loadBinaryCertificates(String password)
      throws GeneralSecurityException, IOException {
    try {
      return List.of(CertificateFactory.getInstance("X.509").generateCertificate(openStream()));
    } catch (GeneralSecurityException notOneCertificate) {
      KeyStore store = loadKeyStore(password);
      List<Certificate> all = new ArrayList<>();
      for (String alias : Collections.list(store.aliases())) {
        Optional.ofNullable(store.getCertificate(alias)).ifPresent(all::add);
      }
      return all;
    }
  }

  /** The JDK's PKCS12 type reads JKS as well. */
  private KeyStore loadKeyStore(String password) throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(openStream(), password.toCharArray());
    return store;
  }

  private InputStream openStream() {
    return new ByteArrayInputStream(content.toByteArray());
  }

  private static boolean hasSubject(@Nullable Certificate certificate, String subject) {
    return subject.equals("*")
        || (certificate instanceof X509Certificate x509
            && Settings.normalizeName(x509.getSubjectX500Principal().getName())
                .contains(Settings.normalizeName(subject)));
  }

  private RsdException createReadError(Exception cause) {
    return RsdException.ofFatal(
        "Option "
            + optionName
            + " cannot be read: "
            + cause.getMessage()
            + ". Check its content and "
            + optionName
            + "Password.");
  }

  @Override
  public String toString() {
    return optionName;
  }
}
