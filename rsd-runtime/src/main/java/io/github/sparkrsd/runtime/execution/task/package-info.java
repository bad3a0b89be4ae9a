/** Runs one partition in a task, with concurrent requests and ordered output. */
@NullMarked
package io.github.sparkrsd.runtime.execution.task;

import org.jspecify.annotations.NullMarked;
