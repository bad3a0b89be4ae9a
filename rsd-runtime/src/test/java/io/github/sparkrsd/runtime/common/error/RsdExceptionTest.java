package io.github.sparkrsd.runtime.common.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;

class RsdExceptionTest {
  @Test
  void copiesPreserveHttpStatusAndCause() {
    RsdException error =
        RsdException.ofHttpStatus(503, "Unavailable.")
            .withCause(new IOException(new SocketTimeoutException()))
            .withKind(RsdException.Kind.UNAVAILABLE)
            .mapDetail(detail -> detail + " Retried.")
            .withLocation(new Location("a.rsd", 3));

    assertThat(error).hasMessage("a.rsd:3: Unavailable. Retried.");
    assertThat(error.getHttpStatus()).hasValue(503);
    assertThat(error.getCode()).isEqualTo("503");
    assertThat(error.isPermanent()).isFalse();
    assertThat(error.hasCause(SocketTimeoutException.class)).isTrue();
    assertThat(error.hasCause(SocketException.class)).isFalse();
  }

  @Test
  void thrownCodeIsNeitherHttpStatusNorCancellation() {
    assertThat(RsdException.ofThrow("404", "Missing.", "").getHttpStatus()).isEmpty();
    assertThat(RsdException.ofThrow("cancelled", "Stop.", "").isCancellation()).isFalse();
    assertThat(RsdException.ofCancellation().isCancellation()).isTrue();
  }

  @Test
  void stackTraceShowsCauseTypesWithoutTheirMessages() {
    IOException inner = new SocketException("inner hunter2");
    IOException outer = new IOException("outer hunter2", inner);
    inner.initCause(outer);
    outer.addSuppressed(new IOException("suppressed hunter2"));
    RsdException error = RsdException.ofFatal("Failed.").withCause(outer);

    StringWriter trace = new StringWriter();
    error.printStackTrace(new PrintWriter(trace));

    assertThat(trace.toString()).contains("java.net.SocketException").doesNotContain("hunter2");
    assertThat(error.getCause().getStackTrace()).isEqualTo(outer.getStackTrace());
  }
}
