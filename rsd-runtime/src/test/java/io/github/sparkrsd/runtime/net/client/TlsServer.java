package io.github.sparkrsd.runtime.net.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Collectors;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** An HTTPS server on loopback that responds with the name in the client's certificate. */
final class TlsServer implements AutoCloseable {
  static final HeldCertificate AUTHORITY =
      new HeldCertificate.Builder().certificateAuthority(0).build();

  final HeldCertificate certificate;
  private final HttpsServer server;

  TlsServer(String certifiedHost) throws IOException {
    certificate =
        new HeldCertificate.Builder()
            .addSubjectAlternativeName(certifiedHost)
            .signedBy(AUTHORITY)
            .build();
    HandshakeCertificates tls =
        new HandshakeCertificates.Builder()
            .heldCertificate(certificate)
            .addTrustedCertificate(AUTHORITY.certificate())
            .build();
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(tls.sslContext()) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
            parameters.setWantClientAuth(true);
            connection.setSSLParameters(parameters);
          }
        });
    server.createContext(
        "/",
        exchange -> {
          byte[] body =
              (getClientName((HttpsExchange) exchange)
                      + exchange
                          .getRequestHeaders()
                          .getOrDefault("Proxy-Authorization", List.of())
                          .stream()
                          .collect(Collectors.joining()))
                  .getBytes(UTF_8);
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
  }

  String getUrl() {
    return "https://127.0.0.1:" + server.getAddress().getPort() + "/t";
  }

  private static String getClientName(HttpsExchange exchange) {
    try {
      return exchange.getSSLSession().getPeerPrincipal().getName();
    } catch (SSLPeerUnverifiedException e) {
      return "anonymous";
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
