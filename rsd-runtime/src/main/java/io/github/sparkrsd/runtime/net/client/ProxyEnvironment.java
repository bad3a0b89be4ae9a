package io.github.sparkrsd.runtime.net.client;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Reads {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. Lower-case names win. */
record ProxyEnvironment(Map<String, String> variables) {
  static final ProxyEnvironment SYSTEM = new ProxyEnvironment(System.getenv());

  private static final Pattern SEPARATOR = Pattern.compile("[,\\s]+");
  private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.*]|[^:]*):(\\d{1,5})");
  private static final Pattern CIDR = Pattern.compile("(.*)/(\\d{1,3})");
  private static final Pattern OCTETS =
      Pattern.compile("((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)");

  /** The proxy for {@code url}, with its credentials, or null for a direct connection. */
  @Nullable HttpUrl findProxy(HttpUrl url) {
    String name = url.isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY";
    String value = getVariable(name);
    if (value.isEmpty()
        || SEPARATOR
            .splitAsStream(getVariable("NO_PROXY").toLowerCase(Locale.ROOT))
            .anyMatch(entry -> matchesEntry(url, entry))) {
      return null;
    }
    HttpUrl proxy = ProxyConfigurer.parseProxyUrl(value);
    if (proxy == null) {
      // The value is not quoted: it may contain a password.
      throw RsdException.ofFatal(
          "The environment variable "
              + name
              + " must be the http: URL of a proxy. Set ProxyAutoDetect=false to ignore it.");
    }
    return proxy;
  }

  private String getVariable(String name) {
    String lowerCase = variables.getOrDefault(name.toLowerCase(Locale.ROOT), "").strip();
    return lowerCase.isEmpty() ? variables.getOrDefault(name, "").strip() : lowerCase;
  }

  private static boolean matchesEntry(HttpUrl url, String entry) {
    Matcher withPort = HOST_AND_PORT.matcher(entry);
    if (withPort.matches()) {
      return url.port() == Integer.parseInt(withPort.group(2))
          && matchesEntry(url, withPort.group(1));
    }
    Matcher cidr = CIDR.matcher(entry);
    if (cidr.matches()) {
      return isInNetwork(url.host(), cidr.group(1), Integer.parseInt(cidr.group(2)));
    }
    String domain = entry.replaceAll("^\\*?\\.|[\\[\\]]", "");
    return entry.equals("*") || url.host().equals(domain) || url.host().endsWith("." + domain);
  }

  private static boolean isInNetwork(String host, String network, int prefixLength) {
    byte[] hostBytes = parseIpLiteral(host);
    byte[] networkBytes = parseIpLiteral(network);
    if (hostBytes == null || networkBytes == null || hostBytes.length != networkBytes.length) {
      return false;
    }
    BigInteger difference = new BigInteger(1, hostBytes).xor(new BigInteger(1, networkBytes));
    return difference.bitLength() <= hostBytes.length * Byte.SIZE - prefixLength;
  }

  /** Null for a host name, which is never resolved: behind a proxy there may be no DNS. */
  private static byte @Nullable [] parseIpLiteral(String text) {
    try {
      if (text.contains(":")) {
        return InetAddress.getByName("[" + text + "]").getAddress();
      }
      return OCTETS.matcher(text).matches() ? InetAddress.getByName(text).getAddress() : null;
    } catch (UnknownHostException malformed) {
      return null;
    }
  }

  /** Omits the variables, which may contain secrets. */
  @Override
  public String toString() {
    return "ProxyEnvironment";
  }
}
