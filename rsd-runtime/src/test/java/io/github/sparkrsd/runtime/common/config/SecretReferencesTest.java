package io.github.sparkrsd.runtime.common.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.RequestRedactor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretReferencesTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "KEY", "a;b'&c+$1%2F",
          "WORD", "fjord",
          "EMPTY", "",
          "NESTED", "{{env:WORD}}",
          "URL", "https://internal.example/tenant",
          "PACKED", "Password=first;Region=north-east;Note={{env:WORD}}");
  private static final Map<String, byte[]> FILES =
      Map.of(
          "key", "\uFEFFline 1\nline 2 \r\n".getBytes(UTF_8),
          "binary", new byte[] {-1, 0},
          "large", new byte[(1 << 20) + 1]);

  private static final class FakeStore implements SecretReferences.Store {
    @Override
    public @Nullable String getEnvironmentVariable(String name) {
      return ENVIRONMENT.get(name);
    }

    @Override
    public InputStream openFile(String path) throws IOException {
      byte[] content = FILES.get(path);
      if (content == null) {
        throw new NoSuchFileException(path);
      }
      return new ByteArrayInputStream(content);
    }

    @Override
    public @Nullable String getCredential(String alias) {
      return alias.equals("shop.key") ? "from-provider" : null;
    }
  }

  private static Settings resolveOption(String name, String value) {
    return Settings.of(Map.of(name, value), new FakeStore());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Password        | {{env:KEY}}                               | a;b'&c+$1%2F
      CustomHeaders   | A: {{ ENV:WORD }}/{{credential:shop.key}} | A: fjord/from-provider
      CustomUrlParams | n=1&k={{env:KEY}}                         | n=1&k=a%3Bb%27%26c%2B%241%2F
      CustomUrlParams | n=1&{{env:KEY}}                           | n=1&a;b'&c+$1%2F
      uri             | https://h/t?k={{env:KEY}}                 | https://h/t?k=a%3Bb%27%26c%2B%241%2F
      uri             | https://me:{{env:KEY}}@h/t                | https://me:a%3Bb%27%26c%2B%241%2F@h/t
      uri             | {{env:URL}}/t                             | https://internal.example/tenant/t
      Password        | {{env:NESTED}}                            | {{env:WORD}}
      Data            | {{other:WORD}} {env:WORD}                 | {{other:WORD}} {env:WORD}
      script          | {{env:WORD}}                              | {{env:WORD}}
      """)
  void resolvesReferences(String name, String value, String expected) {
    assertThat(resolveOption(name, value).getRawValue(name)).isEqualTo(expected);
  }

  @Test
  void fileLosesOnlyItsByteOrderMarkAndFinalNewline() {
    assertThat(resolveOption("Key", "{{file:key}}").getRawValue("Key"))
        .isEqualTo("line 1\nline 2 ");
  }

  @Test
  void secretRemainsOneValueOfAConnectionString() {
    Settings settings =
        Settings.of(
            Map.of(
                "connectionString",
                    "Password={{env:KEY}};User={{env:UNSET}};Other='A={{env:WORD}}'",
                "User", "ada"),
            new FakeStore());

    assertThat(settings.asMap())
        .containsEntry("Password", "a;b'&c+$1%2F")
        .containsEntry("User", "ada")
        .containsEntry("A", "fjord");
  }

  @Test
  void referenceMaySupplyAWholeConnectionString() {
    Settings settings = resolveOption("connectionString", "{{env:PACKED}}");

    assertThat(settings.asMap())
        .containsEntry("Password", "first")
        .containsEntry("Note", "{{env:WORD}}");
    assertThat(RequestRedactor.redactText("first in north-east", settings)).isEqualTo("*** in ***");
  }

  @Test
  void valuesAddedLaterAreNotResolved() {
    Settings settings =
        resolveOption("A", "1")
            .withOption("B", "{{env:WORD}}")
            .withDefaults(Map.of("C", "{{env:WORD}}"));

    assertThat(settings.asMap())
        .containsEntry("B", "{{env:WORD}}")
        .containsEntry("C", "{{env:WORD}}");
  }

  @ParameterizedTest
  @CsvSource({
    "{{env:UNSET}}, not set",
    "{{env:EMPTY}}, empty",
    "{{env:}}, missing",
    "{{file:absent}}, no readable file",
    "{{file:binary}}, not UTF-8",
    "{{file:large}}, 1 MB",
    "{{credential:absent}}, hadoop.security.credential.provider.path"
  })
  void errorNamesTheReferenceAndTheOption(String reference, String cause) {
    assertThatThrownBy(() -> resolveOption("CustomHeaders", "A: S3CRET\nB: " + reference))
        .hasMessageContainingAll(reference, "CustomHeaders", cause)
        .hasMessageNotContaining("S3CRET");
  }

  @Test
  void resolvedValuesAreRedactedAfterSerialization() {
    Settings settings =
        SerializationUtils.clone(
            resolveOption("BaseUrl", "{{env:URL}}")
                .withOverrides(resolveOption("input.region", "{{env:WORD}}"))
                .withDefaults(Map.of("Timeout", "5")));
    Request request =
        Request.createGet(
            HttpUrl.get("https://internal.example/tenant/fjord/t?k=v"), List.of(), settings);

    assertThat(RequestRedactor.describeRequest(request)).isEqualTo("GET ***/***/t?k=***");
    assertThat(RequestRedactor.redactText("No region fjord.", request)).isEqualTo("No region ***.");
  }

  @Test
  void invalidResolvedValueIsNotQuoted() {
    assertThatThrownBy(
            () ->
                resolveOption("maxConcurrency", "{{env:WORD}}")
                    .getValue(ReadOptions.MAX_CONCURRENCY))
        .hasMessageContaining("maxConcurrency")
        .hasMessageNotContaining("fjord");
  }
}
