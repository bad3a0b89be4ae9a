package io.github.sparkrsd.runtime.net.client;

import static io.github.sparkrsd.testing.Response.ofText;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.common.io.LocalFiles;
import io.github.sparkrsd.runtime.common.util.Threads;
import io.github.sparkrsd.runtime.net.http.RsdHttpClient;
import io.github.sparkrsd.runtime.net.keystore.KeyFileReader;
import io.github.sparkrsd.runtime.net.ratelimit.LocalRateLimiter;
import io.github.sparkrsd.testing.MockApi;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class ProxyConfigurerTest {
  @AutoClose
  final MockApi api =
      new MockApi()
          .onPath(
              "/t", request -> ofText("proxy header: " + request.getHeader("Proxy-Authorization")));

  @AutoClose final ProxyServer proxy;
  @AutoClose final TlsServer secure;

  ProxyConfigurerTest() throws IOException {
    proxy = new ProxyServer("me", "right");
    secure = new TlsServer("127.0.0.1");
  }

  @Test
  void plainRequestsAreRelayedAndSecureOnesTunnelled() {
    TestClient caller = createClient("right", "");
    assertThat(caller.readBody(api.getUrl("/t"))).isEqualTo("proxy header: null");
    assertThat(caller.readBody(secure.getUrl())).isEqualTo("anonymous");
    assertThat(proxy.requests)
        .containsExactly(
            "GET " + api.getUrl("/t") + " HTTP/1.1",
            "CONNECT 127.0.0.1:" + HttpUrl.get(secure.getUrl()).port() + " HTTP/1.1");
  }

  @Test
  void aWrongPasswordIsTriedOnce() {
    for (String url : List.of(api.getUrl("/t"), secure.getUrl())) {
      assertThat(createClient("wrong", "").expectFailure(url))
          .hasMessageContainingAll("407", "ProxyPassword");
    }
    assertThat(proxy.requests).hasSize(2);
  }

  @Test
  void excludedHostsBypassProxyWithoutCredentials() {
    assertThat(createClient("right", "*.invalid; 127.0.0.1").readBody(api.getUrl("/t")))
        .isEqualTo("proxy header: null");
    assertThat(proxy.requests).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"FirewallType, SOCKS5", "ProxyAuthScheme, NTLM"})
  void rejectsUnsupportedOptionByName(String option, String value) {
    assertThat(new TestClient(option, value).expectFailure(api.getUrl("/t")))
        .hasMessageContainingAll(option, value);
    assertThat(api.getRequests()).isEmpty();
  }

  @Test
  void aHostWithAnUnderscoreGoesThroughTheProxy() {
    // This proxy relays every host to the loopback address.
    String url = api.getUrl("/t").replace("127.0.0.1", "my_shop.localhost");

    assertThat(createClient("right", "").readBody(url)).isEqualTo("proxy header: null");
    assertThat(proxy.requests).containsExactly("GET " + url + " HTTP/1.1");
  }

  private TestClient createClient(String password, String exceptions) {
    return new TestClient(
        "ProxyServer",
        "127.0.0.1",
        "ProxyPort",
        proxy.getPort(),
        "ProxyUser",
        "me",
        "ProxyPassword",
        password,
        "ProxyExceptions",
        exceptions,
        "SSLServerCert",
        TlsServer.AUTHORITY.certificatePem());
  }

  @Test
  void environmentNamesTheProxyAndItsCredentials() {
    String proxyUrl = "http://me:right@127.0.0.1:" + proxy.getPort();
    ProxyEnvironment environment =
        new ProxyEnvironment(Map.of("http_proxy", proxyUrl, "HTTPS_PROXY", proxyUrl));
    TestClient caller = new TestClient("SSLServerCert", TlsServer.AUTHORITY.certificatePem());
    RsdHttpClient http =
        new RetryingHttpClient(
            new LocalRateLimiter(caller.settings),
            unused -> Signer.NONE,
            new OkHttpClientCache(KeyFileReader.of(new LocalFiles()), environment),
            caller.counters,
            Threads.createSharedPool("test"));

    assertThat(
            http.sendRequest(new TestClient("ProxyAutoDetect", "false").createGet(api.getUrl("/t")))
                .status())
        .isEqualTo(200);
    assertThat(proxy.requests).isEmpty();
    assertThat(http.sendRequest(caller.createGet(api.getUrl("/t"))).status()).isEqualTo(200);
    assertThat(http.sendRequest(caller.createGet(secure.getUrl())).status()).isEqualTo(200);
    assertThat(proxy.requests).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "*, api.test, true",
    "'other.test, API.test', eu.api.test, true",
    ".api.test, api.test, true",
    "api.test, myapi.test, false",
    "api.test:8443, api.test, false",
    "api.test:443, api.test, true",
    "192.0.2.0/25, 192.0.2.127, true",
    "192.0.2.0/25, 192.0.2.128, false",
    "192.0.2.0/25, api.test, false",
    "::1, [::1], true",
    "2001:db8::/32, [2001:db8::7], true",
    "'', api.test, false"
  })
  void noProxyExcludesHosts(String noProxy, String host, boolean expectedDirect) {
    ProxyEnvironment environment =
        new ProxyEnvironment(Map.of("HTTPS_PROXY", "proxy.test:3128", "NO_PROXY", noProxy));
    assertThat(environment.findProxy(HttpUrl.get("https://" + host)) == null)
        .isEqualTo(expectedDirect);
  }
}
