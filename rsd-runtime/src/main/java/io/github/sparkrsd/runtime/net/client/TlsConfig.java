package io.github.sparkrsd.runtime.net.client;

import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.net.http.HttpOptions;
import io.github.sparkrsd.runtime.net.keystore.KeyFileReader;
import io.github.sparkrsd.runtime.net.keystore.KeyMaterial;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** The certificates trusted in addition to the JVM's, and the client certificate. */
record TlsConfig(
    @Nullable KeyMaterial trustedCertificates, @Nullable KeyMaterial clientCertificate) {
  static final List<Option<?>> OPTIONS =
      List.of(
          HttpOptions.SSL_SERVER_CERT,
          HttpOptions.SSL_SERVER_CERT_PASSWORD,
          HttpOptions.SSL_CLIENT_CERT,
          HttpOptions.SSL_CLIENT_CERT_TYPE,
          HttpOptions.SSL_CLIENT_CERT_PASSWORD,
          HttpOptions.SSL_CLIENT_CERT_SUBJECT);
  private static final String ANY = "*";
  private static final Pattern THUMBPRINT = Pattern.compile("\\p{XDigit}{40}|\\p{XDigit}{64}");

  static TlsConfig fromSettings(Settings settings, KeyFileReader files) {
    boolean hasCertificates =
        settings.hasValue(HttpOptions.SSL_SERVER_CERT) && getPin(settings).isEmpty();
    return new TlsConfig(
        hasCertificates
            ? KeyMaterial.fromOption(
                HttpOptions.SSL_SERVER_CERT, KeyMaterial.Type.PFXFILE, settings, files)
            : null,
        settings.hasValue(HttpOptions.SSL_CLIENT_CERT)
            ? KeyMaterial.fromOption(
                HttpOptions.SSL_CLIENT_CERT,
                settings.getValue(HttpOptions.SSL_CLIENT_CERT_TYPE),
                settings,
                files)
            : null);
  }

  /** A client certificate is a credential, so it is sent only to trusted origins. */
  static Settings withoutClientCertificate(Settings settings) {
    return settings.withOption(HttpOptions.SSL_CLIENT_CERT.name(), "");
  }

  void configureClient(OkHttpClient.Builder client, Settings settings) {
    String pin = getPin(settings);
    try {
      X509TrustManager authorities = createCaTrustManager(settings);
      X509TrustManager trust =
          pin.isEmpty() ? authorities : new PinnedTrustManager(pin, authorities);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(createKeyManagers(settings), new TrustManager[] {trust}, null);
      client.sslSocketFactory(context.getSocketFactory(), trust);
    } catch (GeneralSecurityException | IOException e) {
      throw RsdException.ofFatal(
          "TLS cannot be set up from SSLServerCert and SSLClientCert: " + e.getMessage());
    }
    if (pin.equals(ANY)) {
      client.hostnameVerifier((host, session) -> true);
    }
  }

  /** {@code *}, a thumbprint in lower case, or empty. */
  private static String getPin(Settings settings) {
    String text =
        Settings.normalizeName(settings.findValue(HttpOptions.SSL_SERVER_CERT).orElse(""))
            .replace(":", "");
    return text.equals(ANY) || THUMBPRINT.matcher(text).matches() ? text : "";
  }

  private X509TrustManager createCaTrustManager(Settings settings)
      throws GeneralSecurityException, IOException {
    X509TrustManager standard = createTrustManager(null);
    if (trustedCertificates == null) {
      return standard;
    }
    List<Certificate> all = new ArrayList<>(List.of(standard.getAcceptedIssuers()));
    all.addAll(
        trustedCertificates.loadCertificates(
            settings.findValue(HttpOptions.SSL_SERVER_CERT_PASSWORD).orElse("")));
    KeyStore store = createEmptyStore();
    for (int i = 0; i < all.size(); i++) {
      store.setCertificateEntry("trusted-" + i, all.get(i));
    }
    return createTrustManager(store);
  }

  private KeyManager[] createKeyManagers(Settings settings)
      throws GeneralSecurityException, IOException {
    if (clientCertificate == null) {
      return new KeyManager[0];
    }
    KeyMaterial.Identity identity =
        clientCertificate.loadIdentity(
            settings.findValue(HttpOptions.SSL_CLIENT_CERT_PASSWORD).orElse(""),
            settings.getValue(HttpOptions.SSL_CLIENT_CERT_SUBJECT));
    if (identity.chain().isEmpty()) {
      throw RsdException.ofFatal(
          "Option SSLClientCert has a key but no certificate. Put both in it.");
    }
    KeyStore store = createEmptyStore();
    store.setKeyEntry(
        "client", identity.key(), new char[0], identity.chain().toArray(Certificate[]::new));
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, new char[0]);
    return factory.getKeyManagers();
  }

  private static X509TrustManager createTrustManager(@Nullable KeyStore store)
      throws GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }

  private static KeyStore createEmptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }

  private record PinnedTrustManager(String pin, X509TrustManager delegate)
      implements X509TrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      ByteString leaf = ByteString.of(chain[0].getEncoded());
      if (!List.of(ANY, leaf.sha1().hex(), leaf.sha256().hex()).contains(pin)) {
        delegate.checkServerTrusted(chain, type);
      }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      delegate.checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return delegate.getAcceptedIssuers();
    }
  }
}
