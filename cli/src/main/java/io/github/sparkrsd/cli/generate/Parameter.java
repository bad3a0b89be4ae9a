package io.github.sparkrsd.cli.generate;

import io.github.sparkrsd.runtime.common.redact.SecretNames;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.schema.paging.RequestParameter;
import io.github.sparkrsd.runtime.schema.paging.RequestParameter.Range;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request parameter.
 *
 * @param defaultValue the value that the service assumes or suggests if none is supplied
 * @param fixed whether that is the only valid value, and must always be sent
 * @param credential whether a security scheme declares it
 */
record Parameter(
    String name,
    ParameterLocation location,
    ColumnType type,
    boolean required,
    @Nullable String defaultValue,
    boolean fixed,
    Range range,
    boolean credential,
    String description) {

  enum ParameterLocation {
    PATH,
    MATRIX,
    QUERY,
    HEADER
  }

  static Parameter ofString(String name, ParameterLocation location, boolean required) {
    return new Parameter(
        name, location, ColumnType.STRING, required, null, false, Range.UNBOUNDED, false, "");
  }

  /** Empty if paging cannot set this parameter. */
  Optional<RequestParameter> toRequestParameter() {
    boolean isHeader = location == ParameterLocation.HEADER;
    return (location == ParameterLocation.QUERY || isHeader) && !fixed && !credential
        ? Optional.of(
                new RequestParameter(isHeader ? "header:" + name : name, type, range, description))
            .filter(parameter -> !isHeader || parameter.isCursor())
        : Optional.empty();
  }

  boolean isPagePosition() {
    return toRequestParameter().filter(RequestParameter::isPosition).isPresent();
  }

  /** An inner declaration replaces an outer one of the same name and location. */
  static List<Parameter> mergeDeclarations(List<Parameter> outer, List<Parameter> inner) {
    Map<String, Parameter> merged = new LinkedHashMap<>();
    Stream.concat(outer.stream(), inner.stream())
        .forEach(parameter -> merged.put(parameter.location() + " " + parameter.name(), parameter));
    return List.copyOf(merged.values());
  }

  Parameter withFixedValue(String value) {
    return new Parameter(name, location, type, true, value, true, range, credential, description);
  }

  Parameter asCredential() {
    return new Parameter(
        name, location, type, required, defaultValue, fixed, range, true, description);
  }

  boolean isSecret() {
    return credential
        || SecretNames.isSecret(name)
        || (location != ParameterLocation.PATH && SecretNames.isSecretParameter(name));
  }

  /**
   * Returns a valid input name. A secret's name matches the secret-name pattern, so it is not a
   * column.
   */
  String getInputName() {
    String sanitized =
        name.replaceAll("[^\\p{L}\\p{N}_.-]+", "_").replaceAll("^[_.-]+|[_.-]+$", "");
    if (isSecret() && !SecretNames.isSecret(sanitized)) {
      return sanitized.equalsIgnoreCase("key") ? "api_key" : sanitized + "_secret";
    }
    return sanitized.isEmpty() ? "parameter" : sanitized;
  }
}
