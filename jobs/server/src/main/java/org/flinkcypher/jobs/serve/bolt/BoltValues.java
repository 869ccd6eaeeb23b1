package org.flinkcypher.jobs.serve.bolt;

import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.net.ProtocolException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.PointValue;
import org.flinkcypher.value.RelationshipValue;

/** Cypher's values as Bolt's structures, and back. */
final class BoltValues {
    private static final int NODE = 'N';
    private static final int RELATIONSHIP = 'R';
    private static final int STEP = 'r';
    private static final int PATH = 'P';
    private static final int DATE = 'D';
    private static final int TIME = 'T';
    private static final int LOCAL_TIME = 't';
    private static final int DATE_TIME_AT_OFFSET = 'I';
    private static final int DATE_TIME_IN_ZONE = 'i';
    private static final int LOCAL_DATE_TIME = 'd';
    private static final int DURATION = 'E';
    private static final int POINT = 'X';
    private static final int POINT_WITH_HEIGHT = 'Y';

    /** Bolt has no decimals. This one is only for our own shell, which asks for it. */
    private static final int DECIMAL = '$';

    private BoltValues() {}

    /**
     * For a value that PackStream has no marker for.
     *
     * @param keepsDecimals if false, a decimal becomes a float where that has the same digits, and otherwise text
     */
    static Object toBolt(Object value, boolean keepsDecimals) {
        if (value instanceof NodeValue node) {
            return Structure.of(NODE, node.id(), node.labels(), node.properties(), "n" + node.id());
        } else if (value instanceof RelationshipValue r) {
            return Structure.of(
                    RELATIONSHIP,
                    r.id(),
                    r.start(),
                    r.end(),
                    r.type(),
                    r.properties(),
                    "r" + r.id(),
                    "n" + r.start(),
                    "n" + r.end());
        } else if (value instanceof PathValue path) {
            return path(path);
        } else if (value instanceof BigDecimal number) {
            return keepsDecimals
                    ? Structure.of(DECIMAL, number.toPlainString())
                    : Objects.requireNonNullElse(Decimals.toFloatExactly(number), number.toPlainString());
        } else if (value instanceof PointValue point) {
            long srid = point.system().srid;
            return point.system().hasHeight()
                    ? Structure.of(POINT_WITH_HEIGHT, srid, point.x(), point.y(), point.z())
                    : Structure.of(POINT, srid, point.x(), point.y());
        } else if (value instanceof LocalDate date) {
            return Structure.of(DATE, date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            return Structure.of(LOCAL_TIME, time.toNanoOfDay());
        } else if (value instanceof OffsetTime time) {
            return Structure.of(TIME, time.toLocalTime().toNanoOfDay(), (long)
                    time.getOffset().getTotalSeconds());
        } else if (value instanceof LocalDateTime time) {
            Instant asIfUtc = time.toInstant(ZoneOffset.UTC);
            return Structure.of(LOCAL_DATE_TIME, asIfUtc.getEpochSecond(), (long) asIfUtc.getNano());
        } else if (value instanceof ZonedDateTime time) {
            return time.getZone() instanceof ZoneOffset offset
                    ? Structure.of(DATE_TIME_AT_OFFSET, time.toEpochSecond(), (long) time.getNano(), (long)
                            offset.getTotalSeconds())
                    : Structure.of(
                            DATE_TIME_IN_ZONE,
                            time.toEpochSecond(),
                            (long) time.getNano(),
                            time.getZone().getId());
        }
        DurationValue duration = (DurationValue) value;
        return Structure.of(DURATION, duration.months(), duration.days(), duration.seconds(), (long) duration.nanos());
    }

    /** Each element is listed once. Each step is its relationship's number from 1, negative against its direction, and its node's from 0. */
    private static Structure path(PathValue path) {
        Map<Long, Long> places = new HashMap<>();
        List<NodeValue> nodes = path.nodes().stream()
                .filter(node -> places.putIfAbsent(node.id(), (long) places.size()) == null)
                .toList();
        List<Structure> relationships = new ArrayList<>();
        List<Long> steps = new ArrayList<>();
        for (RelationshipValue r : path.relationships()) {
            boolean forwards =
                    r.start() == path.nodes().get(relationships.size()).id();
            relationships.add(Structure.of(STEP, r.id(), r.type(), r.properties(), "r" + r.id()));
            steps.add((long) (forwards ? relationships.size() : -relationships.size()));
            steps.add(places.get(path.nodes().get(relationships.size()).id()));
        }
        return Structure.of(PATH, nodes, relationships, steps);
    }

    /** @param takesElements false to refuse nodes, relationships and paths, which cannot be parameters */
    static Object fromBolt(Structure value, boolean takesElements) throws ProtocolException {
        try {
            return switch (value.tag()) {
                case DATE -> LocalDate.ofEpochDay(value.integer(0));
                case LOCAL_TIME -> LocalTime.ofNanoOfDay(value.integer(0));
                case TIME -> LocalTime.ofNanoOfDay(value.integer(0)).atOffset(offset(value, 1));
                case LOCAL_DATE_TIME -> LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC);
                case DATE_TIME_AT_OFFSET -> instant(value).atZone(offset(value, 2));
                case DATE_TIME_IN_ZONE -> instant(value).atZone(ZoneId.of(value.field(2, String.class)));
                case DURATION ->
                    DurationValue.of(value.integer(0), value.integer(1), value.integer(2), value.integer(3));
                case POINT, POINT_WITH_HEIGHT -> point(value);
                case DECIMAL -> Decimals.parse(value.field(0, String.class));
                default -> element(value, takesElements);
            };
        } catch (DateTimeException | ArithmeticException | NumberFormatException | EvaluationException outOfRange) {
            throw new ProtocolException("A value is out of range: " + outOfRange.getMessage());
        }
    }

    private static PointValue point(Structure value) throws ProtocolException {
        boolean hasHeight = value.tag() == POINT_WITH_HEIGHT;
        PointValue.Reference system = PointValue.Reference.withSrid(value.integer(0))
                .filter(known -> known.hasHeight() == hasHeight)
                .orElseThrow(() -> new ProtocolException("A point has an unknown reference system"));
        return new PointValue(
                system,
                value.field(1, Double.class),
                value.field(2, Double.class),
                hasHeight ? value.field(3, Double.class) : 0);
    }

    private static Object element(Structure value, boolean isAllowed) throws ProtocolException {
        return switch (isAllowed ? value.tag() : 0) {
            case NODE -> new NodeValue(value.integer(0), value.list(1, String.class), value.map(2));
            case RELATIONSHIP ->
                new RelationshipValue(
                        value.integer(0),
                        value.field(3, String.class),
                        value.integer(1),
                        value.integer(2),
                        value.map(4));
            case STEP -> new RelationshipValue(value.integer(0), value.field(1, String.class), 0, 0, value.map(2));
            case PATH ->
                walk(value.list(0, NodeValue.class), value.list(1, RelationshipValue.class), value.list(2, Long.class));
            default ->
                throw new ProtocolException(
                        "A structure with the tag " + Integer.toHexString(value.tag()) + " cannot be a value here");
        };
    }

    private static PathValue walk(List<NodeValue> nodes, List<RelationshipValue> unbound, List<Long> steps) {
        List<NodeValue> passed = Lists.newArrayList(nodes.get(0));
        List<RelationshipValue> taken = new ArrayList<>();
        for (int i = 0; i < steps.size(); i += 2) {
            int number = Math.toIntExact(steps.get(i));
            RelationshipValue r = unbound.get(Math.abs(number) - 1);
            long near = passed.get(taken.size()).id();
            NodeValue far = nodes.get(Math.toIntExact(steps.get(i + 1)));
            taken.add(new RelationshipValue(
                    r.id(), r.type(), number > 0 ? near : far.id(), number > 0 ? far.id() : near, r.properties()));
            passed.add(far);
        }
        return new PathValue(passed, taken);
    }

    private static Instant instant(Structure value) throws ProtocolException {
        return Instant.ofEpochSecond(value.integer(0), value.integer(1));
    }

    private static ZoneOffset offset(Structure value, int field) throws ProtocolException {
        return ZoneOffset.ofTotalSeconds(Math.toIntExact(value.integer(field)));
    }
}
