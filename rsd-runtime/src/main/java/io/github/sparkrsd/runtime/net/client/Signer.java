package io.github.sparkrsd.runtime.net.client;

import io.github.sparkrsd.runtime.net.http.Header;
import java.io.IOException;
import okhttp3.Headers;

/** Adds credentials to the sequential attempts of one request. */
public interface Signer {
  Signer NONE = request -> request;

  /** Called while the attempt holds its permit, so that a token cannot expire in the queue. */
  okhttp3.Request signRequest(okhttp3.Request request) throws IOException;

  /** Records the response, and returns whether to retry with other credentials. */
  default boolean shouldReauthenticate(okhttp3.Response response) throws IOException {
    return false;
  }

  /** Sends the same {@code Authorization} header each time. */
  static Signer ofAuthorization(String value) {

    return request -> {
      Headers.Builder headers = request.headers().newBuilder();
      OkHttpRequestFactory.addHeader(headers, new Header("Authorization", value));
      return request.newBuilder().headers(headers.build()).build();
    };
  }
}
