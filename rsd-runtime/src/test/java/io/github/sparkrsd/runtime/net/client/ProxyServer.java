package io.github.sparkrsd.runtime.net.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;

/** A proxy for one user that relays to loopback ports, plainly or through a tunnel. */
final class ProxyServer implements AutoCloseable {
  private static final Pattern PORT = Pattern.compile("^\\S+ \\S*?:(\\d+)");

  /** The first line of each connection. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final String credentials;

  ProxyServer(String user, String password) throws IOException {
    credentials = "Proxy-Authorization: " + okhttp3.Credentials.basic(user, password) + "\r\n";
    runInBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            sockets.add(client);
            runInBackground(() -> relayConnection(client));
          }
          return null;
        });
  }

  String getPort() {
    return String.valueOf(listener.getLocalPort());
  }

  private long relayConnection(Socket client) throws IOException {
    String head = readRequestHead(client.getInputStream());
    requests.add(head.lines().findFirst().orElseThrow());
    OutputStream toClient = client.getOutputStream();
    if (!head.contains(credentials)) {
      toClient.write(
          "HTTP/1.1 407 Who\r\nProxy-Authenticate: Basic\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
              .getBytes(UTF_8));
      return 0;
    }
    int port = Integer.parseInt(PORT.matcher(head).results().findFirst().orElseThrow().group(1));
    Socket target = new Socket(InetAddress.getLoopbackAddress(), port);
    sockets.add(target);
    if (head.startsWith("CONNECT")) {
      toClient.write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
    } else {
      target.getOutputStream().write(head.replace(credentials, "").getBytes(UTF_8));
    }
    runInBackground(() -> client.getInputStream().transferTo(target.getOutputStream()));
    return target.getInputStream().transferTo(toClient);
  }

  private static String readRequestHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    for (int next = 0; next >= 0 && head.indexOf("\r\n\r\n") < 0; head.append((char) next)) {
      next = in.read();
    }
    return head.toString();
  }

  /** The work ends with an exception when its socket is closed. */
  private static void runInBackground(Callable<?> work) {
    new Thread(new FutureTask<>(work)).start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
