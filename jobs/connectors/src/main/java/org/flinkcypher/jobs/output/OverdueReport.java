package org.flinkcypher.jobs.output;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.change.Overdue;
import org.flinkcypher.jobs.source.mapping.BadRecords;

/** The dead letter of a change that came too late to be shown. */
public final class OverdueReport {
    private static final List<String> RECORD_FIELDS = List.of("place", "value", "key");

    private OverdueReport() {}

    public static String of(Overdue change) throws IOException {
        Map<String, Object> report = new HashMap<>();
        for (int field = 0; field < change.record().size(); field++) {
            String text = change.record().get(field);
            boolean isCut = text.length() > BadRecords.MOST_BYTES;
            report.put(
                    RECORD_FIELDS.get(field) + (isCut ? "Start" : ""),
                    isCut ? text.substring(0, BadRecords.MOST_BYTES) : text);
        }
        report.put("reason", change.reason());
        if (change.record().size() < 2) {
            report.put("properties", change.properties());
        }
        return JsonValues.text(report);
    }
}
