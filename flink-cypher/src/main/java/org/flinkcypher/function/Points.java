package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.ANY;
import static org.flinkcypher.function.Accepts.KEYED;
import static org.flinkcypher.function.Accepts.LIST;

import com.google.common.collect.Maps;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Entity;
import org.flinkcypher.value.PointValue;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Points, and the distances between them and between vectors. */
final class Points {

    /** In metres, as Neo4j has it. */
    private static final double EARTH_RADIUS = 6_378_140;

    private Points() {}

    static List<ScalarFunction> all() {
        return List.of(
                new ScalarFunction(
                                "point",
                                List.of(KEYED),
                                Type.STORED,
                                a -> point(Containers.entries(a[0]), a[0] instanceof Entity))
                        .readingProperties(),
                new ScalarFunction(
                        "point.distance",
                        List.of(ANY, ANY),
                        Type.FLOAT,
                        a -> stored(a[0]) instanceof PointValue from
                                        && stored(a[1]) instanceof PointValue to
                                        && from.system() == to.system()
                                ? (Object) distance(from, to)
                                : null),
                new ScalarFunction(
                        "point.withinBBox",
                        List.of(ANY, ANY, ANY),
                        Type.BOOLEAN,
                        a -> stored(a[0]) instanceof PointValue point
                                        && stored(a[1]) instanceof PointValue low
                                        && stored(a[2]) instanceof PointValue high
                                        && point.system() == low.system()
                                        && point.system() == high.system()
                                ? (Object) isWithin(point, low, high)
                                : null),
                similarity("cosine", (a, b) -> {
                    double norms = dot(a, a) * dot(b, b);
                    if (norms == 0) {
                        throw new IllegalArgumentException("a vector of zeros has no direction");
                    }
                    return Math.max(0, (1 + (float) (dot(a, b) / Math.sqrt(norms))) / 2);
                }),
                similarity("euclidean", (a, b) -> {
                    double[] apart = IntStream.range(0, a.length)
                            .mapToDouble(i -> a[i] - b[i])
                            .toArray();
                    return 1 / (1 + (float) dot(apart, apart));
                }));
    }

    static Object component(PointValue point, String key) {
        PointValue.Reference system = point.system();
        String name = key.toLowerCase(Locale.ROOT);
        String axis = system.isGeographic()
                ? Map.of("longitude", "x", "latitude", "y", "height", "z").getOrDefault(name, name)
                : name;
        Object value = name.equals("srid")
                ? (Object) (long) system.srid
                : point.fields().get(axis);
        if (value == null) {
            throw new EvaluationException(
                    ErrorCode.TYPE_MISMATCH, "Cannot read ." + key + " of " + ValueText.describe(point));
        }
        return value;
    }

    /** JSON has no points, so an export holds one as a map with its {@code crs}, and null for a height that it lacks. */
    private static @Nullable Object stored(Object value) {
        return value instanceof Map<?, ?> map && map.containsKey("crs")
                ? point(Maps.filterValues(map, Objects::nonNull), false)
                : value;
    }

    private static @Nullable PointValue point(Map<?, ?> fields, boolean ofEntity) {
        if (!ofEntity && fields.values().stream().anyMatch(Objects::isNull)) {
            return null;
        }
        boolean byAxes = fields.containsKey("x") && fields.containsKey("y");
        if (!byAxes && !(fields.containsKey("longitude") && fields.containsKey("latitude"))) {
            throw new IllegalArgumentException("it needs x and y, or longitude and latitude");
        }
        String third = fields.containsKey("z") || byAxes ? "z" : "height";
        boolean hasHeight = fields.containsKey(third);
        PointValue.Reference system = Arrays.stream(PointValue.Reference.values())
                .filter(one -> one.hasHeight() == hasHeight && (byAxes || one.isGeographic()))
                .filter(one -> fields.containsKey("crs")
                        ? one.crs.equalsIgnoreCase(String.valueOf(fields.get("crs")))
                        : fields.containsKey("srid")
                                ? Long.valueOf(one.srid).equals(fields.get("srid"))
                                : one.isGeographic() != byAxes)
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("its crs or srid is unknown, or does not fit its coordinates"));
        double x = coordinate(fields.get(byAxes ? "x" : "longitude"));
        double y = coordinate(fields.get(byAxes ? "y" : "latitude"));
        if (system.isGeographic() && Math.abs(y) > 90) {
            throw new IllegalArgumentException("a latitude must be from -90 to 90, but is " + y);
        }
        return new PointValue(
                system, system.isGeographic() ? longitude(x) : x, y, hasHeight ? coordinate(fields.get(third)) : 0);
    }

    private static double longitude(double degrees) {
        double turned = degrees % 360;
        return Math.abs(turned) > 180 ? turned - Math.copySign(360, turned) : turned + 0.0;
    }

    private static double coordinate(@Nullable Object value) {
        if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            return number.doubleValue() + 0.0;
        }
        throw new IllegalArgumentException("a coordinate must be a finite number, but is " + ValueText.describe(value));
    }

    /** On the earth, along the great circle at the mean of the two heights. */
    private static double distance(PointValue from, PointValue to) {
        double rise = to.z() - from.z();
        if (!from.system().isGeographic()) {
            double[] apart = {to.x() - from.x(), to.y() - from.y(), rise};
            return Math.sqrt(dot(apart, apart));
        }
        double north = StrictMath.sin(Math.toRadians(to.y() - from.y()) / 2);
        double east = StrictMath.sin(Math.toRadians(to.x() - from.x()) / 2);
        double haversine = Math.min(
                1,
                north * north
                        + StrictMath.cos(Math.toRadians(from.y()))
                                * StrictMath.cos(Math.toRadians(to.y()))
                                * east
                                * east);
        return StrictMath.hypot(
                (EARTH_RADIUS + (from.z() + to.z()) / 2) * 2 * StrictMath.asin(Math.sqrt(haversine)), rise);
    }

    /** A box on the earth whose west lies east of its east spans the date line. */
    private static boolean isWithin(PointValue point, PointValue low, PointValue high) {
        boolean wraps = point.system().isGeographic() && low.x() > high.x();
        boolean withinX =
                wraps ? point.x() >= low.x() || point.x() <= high.x() : point.x() >= low.x() && point.x() <= high.x();
        return withinX
                && point.y() >= low.y()
                && point.y() <= high.y()
                && point.z() >= low.z()
                && point.z() <= high.z();
    }

    /** From 0 to 1, in single precision as in Neo4j. */
    private static ScalarFunction similarity(String name, ToDoubleBiFunction<double[], double[]> measure) {
        return new ScalarFunction("vector.similarity." + name, List.of(LIST, LIST), Type.FLOAT, a -> {
            double[] one = vector(a[0]);
            double[] other = vector(a[1]);
            if (one.length != other.length || one.length == 0) {
                throw new IllegalArgumentException("the vectors must have one length, and not be empty");
            }
            return measure.applyAsDouble(one, other);
        });
    }

    private static double[] vector(Object list) {
        return ((List<?>) list)
                .stream().mapToDouble(item -> (float) coordinate(item)).toArray();
    }

    private static double dot(double[] one, double[] other) {
        double sum = 0;
        for (int i = 0; i < one.length; i++) {
            sum += one[i] * other[i];
        }
        return sum;
    }
}
