/** File access through Hadoop file systems and local disk. */
@NullMarked
package io.github.sparkrsd.files;

import org.jspecify.annotations.NullMarked;
