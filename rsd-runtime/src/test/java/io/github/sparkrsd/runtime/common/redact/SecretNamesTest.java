package io.github.sparkrsd.runtime.common.redact;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretNamesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "authorization", "X-Authorization", "access_key", "AccessKey", "pwd", "api_key_2",
        "client_secret", "passphrase", "private_key", "basic_auth", "credentials", "cookie"
      })
  void inputWithASecretNameIsNotAColumn(String name) {
    assertThat(getColumnNames(name)).containsExactly("id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"key", "project_key", "session_id", "pin", "signature", "prior_authorization"})
  void inputWithAnAmbiguousNameIsAColumn(String name) {
    assertThat(getColumnNames(name)).containsExactly("id", name);
    assertThat(SecretNames.mayBeSecret(name)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"author", "passenger", "keyword", "shipping", "design", "code", "zipcode"})
  void similarNameIsNotSecret(String name) {
    assertThat(SecretNames.mayBeSecret(name)).isFalse();
  }

  private static List<String> getColumnNames(String input) {
    String rsd =
        "<api:script><api:info><attr name='id'/><input name='%s'/></api:info><api:script method='GET'><api:push/></api:script></api:script>"
            .formatted(input);
    return ScriptParser.parseScript(ScriptSource.of("t.rsd", rsd)).getInfo().getColumns().stream()
        .map(Column::name)
        .toList();
  }
}
