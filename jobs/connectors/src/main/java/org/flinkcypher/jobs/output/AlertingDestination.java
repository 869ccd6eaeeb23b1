package org.flinkcypher.jobs.output;

import java.io.IOException;
import java.util.List;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.jobs.output.history.OutputRequest;

/** Gives a destination the alerts that a request asks for, in place of the results. */
public record AlertingDestination(Destination display, OutputRequest request) implements Destination {
    @Override
    public void attach(List<QueryOutput> outputs) throws IOException {
        display.attach(
                outputs.stream().map(output -> Alerts.of(output, request)).toList());
    }

    @Override
    public void started() {
        display.started();
    }

    @Override
    public void succeeded() throws IOException {
        display.succeeded();
    }

    @Override
    public void failed() throws IOException {
        display.failed();
    }
}
