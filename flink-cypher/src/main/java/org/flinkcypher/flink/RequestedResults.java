package org.flinkcypher.flink;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.change.QueryRequest;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.store.EmittedResults;
import org.flinkcypher.store.Memos;
import org.flinkcypher.store.StoreMessage.Request;
import org.jspecify.annotations.Nullable;

/** The result of the queries that are asked of a running job, in one subtask. Each has a frontier of its own. */
final class RequestedResults {
    private static final String PLAN = "plan ";

    private final RequestPlanner planner;
    private final StateSpace state;
    private final BiConsumer<String, ResultMessage> out;
    private final Map<Integer, Plan> plans = new HashMap<>();
    private final Map<String, Answer> answers = new HashMap<>();

    /** @param plan its number, or 0 for a restored answer whose request has yet to be obeyed again */
    private record Answer(int plan, List<String> columns, Supplier<byte[]> memo) {}

    RequestedResults(RequestPlanner planner, StateSpace state, BiConsumer<String, ResultMessage> out) {
        this.planner = planner;
        this.state = state;
        this.out = out;
        state.drop(name -> name.startsWith(PLAN));
    }

    void receive(ResultPacket packet) {
        Request notice = Requests.noticeIn(packet);
        if (notice != null) {
            plans.computeIfAbsent(packet.plan(), number -> new Plan(notice)).noticeFromOneOf(packet.senders());
            return;
        }
        Plan plan = plans.get(packet.plan());
        if (plan != null) {
            plan.receive(packet);
        }
    }

    byte[] checkpoint() {
        state.flush();
        return Memos.encode(answers.entrySet(), (all, to) -> Memos.writeList(all, RequestedResults::write, to));
    }

    void restore(byte[] memo) {
        Memos.decode(memo, in -> Memos.readList(RequestedResults::read, in))
                .forEach(named -> answers.put(named.getKey(), named.getValue()));
    }

    private static void write(Map.Entry<String, Answer> named, DataOutput out) throws IOException {
        byte[] memo = named.getValue().memo().get();
        Memos.writeText(named.getKey(), out);
        Memos.writeList(named.getValue().columns(), Memos::writeText, out);
        out.writeInt(memo.length);
        out.write(memo);
    }

    private static Map.Entry<String, Answer> read(DataInput in) throws IOException {
        String name = Memos.readText(in);
        List<String> columns = Memos.readList(Memos::readText, in);
        byte[] memo = new byte[in.readInt()];
        in.readFully(memo);
        return Map.entry(name, new Answer(0, columns, () -> memo));
    }

    private void forgetPlan(int number) {
        plans.remove(number);
        state.drop(name -> name.startsWith(PLAN + number + "/"));
    }

    private void forgetAnswer(String name) {
        answers.remove(name);
        EmittedResults.forget(state, name);
    }

    private final class Plan implements EmittedResults.Output {
        private final Request request;
        private final String name;
        private final boolean follows;
        private @Nullable Dataflow dataflow;
        private @Nullable QueryError refusal;
        private @Nullable EmittedResults emitted;
        private @Nullable ResultCollector collector;
        private int notices;
        private boolean isAnswered;

        Plan(Request request) {
            this.request = request;
            name = request.query().name();
            follows = request.query().kind() == QueryRequest.Kind.FOLLOW;
            if (request.query().kind() == QueryRequest.Kind.DROP) {
                return;
            }
            try {
                Dataflow planned = planner.plan(request.query(), request.snapshot());
                dataflow = planned;
                emitted = new EmittedResults(planned, planner.every(), follows, state, this);
                collector = new ResultCollector(planned, state, PLAN + request.number() + "/", emitted, emitted);
            } catch (QueryException e) {
                refusal = e.error();
            }
        }

        void receive(ResultPacket packet) {
            Objects.requireNonNull(collector).receive(packet);
            if (isAnswered && !follows) {
                forgetPlan(request.number());
                forgetAnswer(name);
            }
        }

        /** With the last notice, all that the workers have sent of the replaced plan is in, and nothing of this one is closed. */
        void noticeFromOneOf(int workers) {
            if (++notices < workers) {
                return;
            }
            Answer replaced = answers.get(name);
            if (replaced != null) {
                forgetPlan(replaced.plan());
            }
            if (dataflow == null || emitted == null) {
                forgetPlan(request.number());
                forgetAnswer(name);
                if (refusal != null) {
                    out.accept(name, new ResultMessage.Failing(request.snapshot(), refusal));
                }
                return;
            }
            List<String> columns = dataflow.results().get(0).columns();
            if (replaced != null && follows && replaced.columns().equals(columns)) {
                emitted.restore(replaced.memo().get(), true);
                emitted.skipTo(request.snapshot());
            } else {
                forgetAnswer(name);
            }
            answers.put(name, new Answer(request.number(), columns, emitted::checkpoint));
        }

        @Override
        public void emit(int query, ResultMessage message) {
            out.accept(name, message);
        }

        @Override
        public void recovered(int query, long time) {}

        @Override
        public void closedThrough(long time) {
            isAnswered = true;
        }
    }
}
