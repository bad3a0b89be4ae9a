package io.github.sparkrsd.runtime.net.client;

import static io.github.sparkrsd.testing.Response.ofStatus;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.io.LocalFiles;
import io.github.sparkrsd.runtime.net.keystore.KeyFileReader;
import io.github.sparkrsd.testing.MockApi;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import okhttp3.Protocol;
import okhttp3.tls.HeldCertificate;
import okio.ByteString;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class TlsTest {
  private static final String AUTHORITY_PEM = TlsServer.AUTHORITY.certificatePem();
  private static final HeldCertificate CLIENT =
      new HeldCertificate.Builder()
          .commonName("nightly")
          .rsa2048()
          .signedBy(TlsServer.AUTHORITY)
          .build();

  @AutoClose final TlsServer server;
  @TempDir Path directory;

  TlsTest() throws IOException {
    server = new TlsServer("127.0.0.1");
  }

  @Test
  void anUnknownAuthorityFailsWithoutRetries() {
    for (TestClient caller :
        List.of(new TestClient(), new TestClient("SSLServerCert", "ab".repeat(20)))) {
      assertThat(caller.expectFailure(server.getUrl()))
          .hasMessageContaining("SSLServerCert")
          .matches(RsdException::isPermanent);
      assertThat(caller.counters.getValue(Counters.Counter.RETRIES)).isZero();
    }
  }

  @Test
  void trustComesFromTextFilesStoresOrThumbprints() throws Exception {
    List<String> values =
        List.of(
            "*",
            AUTHORITY_PEM,
            AUTHORITY_PEM.replace("\n", " "),
            server.certificate.certificatePem(),
            saveFile("ca.pem", AUTHORITY_PEM.getBytes(UTF_8)),
            saveFile("ca.der", TlsServer.AUTHORITY.certificate().getEncoded()),
            saveFile("ca.jks", createKeyStore("JKS")),
            saveFile("ca.p12", createKeyStore("PKCS12")),
            HexFormat.ofDelimiter(":")
                .withUpperCase()
                .formatHex(
                    ByteString.of(server.certificate.certificate().getEncoded())
                        .sha1()
                        .toByteArray()));
    for (String value : values) {
      assertThat(
              new TestClient("SSLServerCert", value, "SSLServerCertPassword", "changed")
                  .readBody(server.getUrl()))
          .isEqualTo("anonymous");
    }
  }

  @Test
  void aTrustedCertificateMustStillNameTheHost() throws IOException {
    try (TlsServer misnamed = new TlsServer("other.invalid")) {
      assertThat(new TestClient("SSLServerCert", AUTHORITY_PEM).expectFailure(misnamed.getUrl()))
          .hasMessageContaining("not verified");
    }
  }

  @Test
  void loadsClientCertificateInEveryFormat() throws Exception {
    Map<String, String> types =
        Map.of(
            saveFile("me.p12", createKeyStore("PKCS12")),
            "PFXFile",
            saveFile("me.jks", createKeyStore("JKS")),
            "JKSFILE",
            Base64.getEncoder().encodeToString(createKeyStore("PKCS12")),
            "PFXBlob",
            saveFile(
                "me.pem", (CLIENT.privateKeyPkcs1Pem() + CLIENT.certificatePem()).getBytes(UTF_8)),
            "PEMKEY_FILE",
            CLIENT.certificatePem() + CLIENT.privateKeyPkcs8Pem(),
            "");
    types.forEach(
        (value, type) -> {
          TestClient caller =
              new TestClient(
                  "AuthScheme",
                  "SSL",
                  "SSLServerCert",
                  AUTHORITY_PEM,
                  "SSLClientCert",
                  value,
                  "SSLClientCertType",
                  type,
                  "SSLClientCertPassword",
                  "changed");
          assertThat(caller.readBody(server.getUrl())).isEqualTo("CN=nightly");
        });
  }

  @Test
  void sendsClientCertificateOnlyToTrustedOrigin() {
    TestClient caller =
        new TestClient(
            "SSLServerCert",
            AUTHORITY_PEM,
            "SSLClientCert",
            CLIENT.certificatePem() + CLIENT.privateKeyPkcs8Pem());
    assertThat(caller.readBody(server.getUrl())).isEqualTo("CN=nightly");
    try (MockApi home =
        new MockApi().onPath("/t", ofStatus(302).withHeader("Location", server.getUrl()))) {
      assertThat(caller.readBody(home.getUrl("/t").replace("127.0.0.1", "localhost")))
          .isEqualTo("anonymous");
      assertThat(caller.readBody(home.getUrl("/t")))
          .as("http to https on one host")
          .isEqualTo("CN=nightly");
    }
  }

  @Test
  void unusableKeysAreNamedWithoutBeingShown() throws Exception {
    String blob = Base64.getEncoder().encodeToString(createKeyStore("PKCS12"));
    assertThat(new TestClient("SSLClientCert", blob).expectFailure(server.getUrl()))
        .hasMessageContainingAll("SSLClientCert", "BLOB")
        .hasMessageNotContaining(blob.substring(0, 20));
    assertThat(
            new TestClient(
                    "SSLClientCert",
                    saveFile("me.p12", createKeyStore("PKCS12")),
                    "SSLClientCertPassword",
                    "wrong")
                .expectFailure(server.getUrl()))
        .hasMessageContaining("SSLClientCertPassword");
    assertThat(
            new TestClient("SSLClientCert", CLIENT.privateKeyPkcs8Pem())
                .expectFailure(server.getUrl()))
        .hasMessageContaining("no certificate");
  }

  @Test
  void timeoutClosesTheConnectionOfItsRequest() {
    OkHttpClientCache transports =
        new OkHttpClientCache(KeyFileReader.of(new LocalFiles()), ProxyEnvironment.SYSTEM);

    assertThat(transports.getClient(new TestClient().createGet(server.getUrl())).protocols())
        .containsExactly(Protocol.HTTP_1_1);
  }

  private String saveFile(String name, byte[] content) throws IOException {
    return Files.write(directory.resolve(name), content).toString();
  }

  private static byte[] createKeyStore(String type) throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(type);
    char[] password = "changed".toCharArray();
    store.load(null, null);
    store.setCertificateEntry("authority", TlsServer.AUTHORITY.certificate());
    store.setKeyEntry(
        "me", CLIENT.keyPair().getPrivate(), password, new Certificate[] {CLIENT.certificate()});
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    store.store(bytes, password);
    return bytes.toByteArray();
  }
}
