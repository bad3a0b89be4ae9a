package io.github.sparkrsd.runtime.net.http;

import java.io.Serializable;

public record Header(String name, String value) implements Serializable {}
