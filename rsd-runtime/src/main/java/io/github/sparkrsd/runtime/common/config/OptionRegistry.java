package io.github.sparkrsd.runtime.common.config;

import java.util.List;

/**
 * Lists the declared options. It is a {@link java.util.ServiceLoader} service, because redaction
 * needs the declarations of packages that depend on it.
 */
public interface OptionRegistry {
  List<Option<?>> listOptions();
}
