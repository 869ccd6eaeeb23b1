package org.flinkcypher.value;

import com.google.common.collect.ImmutableMap;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A point in the plane or in space, or a longitude and latitude on the earth.
 *
 * @param z 0 where the system has two dimensions
 */
public record PointValue(Reference system, double x, double y, double z)
        implements Comparable<PointValue>, Serializable {
    private static final Comparator<PointValue> ORDER = Comparator.comparing(PointValue::system)
            .thenComparingDouble(PointValue::x)
            .thenComparingDouble(PointValue::y)
            .thenComparingDouble(PointValue::z);

    /** The coordinate reference systems, in the order in which their points sort. */
    public enum Reference {
        WGS_84(4326, "wgs-84"),
        WGS_84_3D(4979, "wgs-84-3d"),
        CARTESIAN(7203, "cartesian"),
        CARTESIAN_3D(9157, "cartesian-3d");

        public final int srid;
        public final String crs;

        Reference(int srid, String crs) {
            this.srid = srid;
            this.crs = crs;
        }

        public static Optional<Reference> withSrid(long srid) {
            return Arrays.stream(values()).filter(system -> system.srid == srid).findFirst();
        }

        public boolean isGeographic() {
            return this == WGS_84 || this == WGS_84_3D;
        }

        public boolean hasHeight() {
            return this == WGS_84_3D || this == CARTESIAN_3D;
        }
    }

    /** What {@code point()} takes to make it again. */
    public Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>(ImmutableMap.of("x", x, "y", y));
        if (system.hasHeight()) {
            fields.put("z", z);
        }
        fields.put("crs", system.crs);
        return fields;
    }

    @Override
    public int compareTo(PointValue other) {
        return ORDER.compare(this, other);
    }

    /** Spelled out because an enum's hash differs between JVMs. */
    @Override
    public int hashCode() {
        return Objects.hash(system.srid, x, y, z);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof PointValue point && compareTo(point) == 0;
    }

    @Override
    public String toString() {
        return fields().entrySet().stream()
                .map(field -> field.getKey() + ": " + ValueText.literal(field.getValue()))
                .collect(Collectors.joining(", ", "point({", "})"));
    }
}
