package io.github.sparkrsd.cli.generate;

import io.github.sparkrsd.runtime.write.WriteOperation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operation that creates, updates or deletes a row of a resource.
 *
 * @param keyParameter the path parameter that identifies the row; null for an insert
 * @param parameters the required parameters and the credentials
 * @param mediaType that of the JSON request body; empty for a delete
 * @param body the fields that the request body may have; empty if it declares none
 */
record WriteEndpoint(
    WriteOperation operation,
    String method,
    String path,
    @Nullable String keyParameter,
    List<Parameter> parameters,
    String mediaType,
    List<SchemaField> body) {}
