package io.github.sparkrsd.runtime.net.auth;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DigestChallengesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "DIGEST REALM = \"a, b\",Nonce=bg==",
        "Negotiate, NTLM dG9r==, Digest realm=\"a, b\", nonce=bg==, Basic realm=\"x\", charset=UTF-8",
        "Basic realm=\"\\\", Digest nonce=x\"\nDigest realm=\"a, b\", nonce=bg==\nBearer",
        "Digest nonce=x, algorithm=SHA-512-256, Digest realm=\"a, b\", nonce=bg=="
      })
  void isolatesTheSupportedChallenge(String headers) {
    assertThat(DigestChallenges.findChallenge(headers.lines().toList()))
        .contains("Digest realm=\"a, b\", nonce=bg==");
  }

  @Test
  void ignoresOtherSchemes() {
    assertThat(DigestChallenges.findChallenge(List.of("Basic realm=\"Digest\""))).isEmpty();
  }
}
