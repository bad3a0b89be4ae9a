package io.github.sparkrsd.cli.generate;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The generation result for one resource.
 *
 * @param name a valid file name, if {@code rsd} is not null
 * @param rsd null if the resource cannot be a table; {@code notes} then state the reason
 */
public record GeneratedScript(String name, @Nullable String rsd, List<String> notes) {}
