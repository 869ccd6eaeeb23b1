package org.flinkcypher.cluster;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.configuration.ReadableConfig;

/** Managed services let a program change few of the cluster's settings or none. Flink then refuses any that is even respelt. */
public record ProgramConfig(ReadableConfig cluster) {
    public boolean maySet(String key) {
        return cluster.get(DeploymentOptions.PROGRAM_CONFIG_ENABLED)
                || cluster.get(DeploymentOptions.PROGRAM_CONFIG_WILDCARDS).contains(key);
    }

    /** @throws IllegalConfigurationException that names the settings which only the cluster can make */
    public void checkMaySet(Map<String, String> needed) {
        String missing = new TreeMap<>(needed)
                .entrySet().stream()
                        .filter(setting -> !maySet(setting.getKey()))
                        .map(setting -> "\n  " + setting.getKey() + ": " + setting.getValue())
                        .collect(Collectors.joining());
        if (!missing.isEmpty()) {
            throw new IllegalConfigurationException("The cluster lets no program change its configuration ("
                    + DeploymentOptions.PROGRAM_CONFIG_ENABLED.key()
                    + " is false), and this job needs these settings in it:" + missing);
        }
    }
}
