package org.flinkcypher.cluster;

import java.net.URL;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.util.FlinkUserCodeClassLoaders;

/** Loads further jars as a cluster does for a job, in the order that its settings ask for. */
public final class UserCode {
    private UserCode() {}

    public static ClassLoader classLoader(List<URL> jars, ClassLoader parent, Configuration settings) {
        return FlinkUserCodeClassLoaders.create(jars.toArray(URL[]::new), parent, settings);
    }
}
