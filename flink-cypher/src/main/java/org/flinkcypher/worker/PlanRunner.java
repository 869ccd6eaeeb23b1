package org.flinkcypher.worker;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.ResultSpec;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.ImportSpec;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.index.VersionedCsr;
import org.flinkcypher.state.page.StateSpace;
import org.jspecify.annotations.Nullable;

/** One plan in one worker: its steps, stage by stage, and the feed of its first stage. */
final class PlanRunner {
    private static final int START_TOPIC = Integer.MIN_VALUE;

    private final Worker worker;
    private final StateSpace state;
    private final Pacing pacing;
    private final int id;
    private final Dataflow dataflow;
    private final long installedAt;
    private final LoadProgress progress;

    /** Then a plan that is installed late must bring its readings up to that snapshot before it has an answer. */
    private final boolean readsClock;

    private final Profile profile;
    private final Channels channels;
    private final ResultChannels results;
    private final List<Stage> stages = new ArrayList<>();
    private final List<HostedStep> steps = new ArrayList<>();
    private final List<Route> routes = new ArrayList<>();
    private final List<VersionedCsr> indexes = new ArrayList<>();
    private final Map<String, Object> sharedObjects = new HashMap<>();
    private final Map<Integer, Agreement> agreements = new HashMap<>();
    private final Map<Integer, Rounds> rounds = new HashMap<>();
    private final Map<List<Integer>, Integer> lanes = new HashMap<>();
    private final Window window = new Window();

    private boolean hasBegun;
    private boolean isFed;
    private boolean isLoaded;
    private boolean isDropped;
    private boolean hasProposedStart;
    private long start = Snapshots.NEVER;

    /** How far the feed has closed, which the first stage follows only once the plan is loaded. */
    private long fedThrough = Snapshots.INITIAL;

    /** Unwinds the steps of a plan that is dropped while they wait. */
    static final class DroppedException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** One that is installed while the job runs. */
    PlanRunner(Worker worker, Installation installation, StateSpace state, Pacing pacing) {
        this(
                worker,
                installation.number(),
                installation.dataflow(),
                installation.snapshot(),
                state,
                pacing,
                new LoadProgress(),
                false);
    }

    /** @param endsTogether as in {@link Route}, for all routes: a checkpoint then finds the same ports ended in all workers */
    PlanRunner(
            Worker worker,
            int id,
            Dataflow dataflow,
            long installedAt,
            StateSpace state,
            Pacing pacing,
            LoadProgress progress,
            boolean endsTogether) {
        this.state = state;
        this.pacing = pacing;
        this.worker = worker;
        this.id = id;
        this.dataflow = dataflow;
        this.installedAt = installedAt;
        this.progress = progress;
        readsClock = dataflow.readsClock();
        profile = new Profile(dataflow.steps().size());

        results = new ResultChannels(worker.host(), id, installedAt);
        for (int stage = 0, count = dataflow.stageCount(); stage < count; stage++) {
            stages.add(new Stage(this, stage));
        }
        dataflow.steps().forEach(step -> add(step, endsTogether));
        channels = new Channels(this, worker.host(), stages.size(), lanes.size());
        for (int query = 0; query < dataflow.results().size(); query++) {
            ResultSpec result = dataflow.results().get(query);
            steps.get(result.step()).answer(query, ResultChannels.exchangeFor(result));
        }
        for (HostedStep step : steps) {
            VersionedCsr index = step.operator().index();
            if (index != null) {
                indexes.add(index);
            }
        }
    }

    private void add(Step step, boolean endsTogether) {
        Stage stage = stages.get(step.stage());
        HostedStep hosted = new HostedStep(this, stage, steps.size(), step, progress);
        steps.add(hosted);
        stage.add(hosted);
        for (int port = 0; port < step.inputs().size(); port++) {
            Route route = routeFrom(step.inputs().get(port), stage.index());
            route.endsTogether |= endsTogether || step.spec().takesRounds();
            route.ports.add(new Route.Port(hosted, port));
        }
    }

    private Route routeFrom(Step.Input input, int stage) {
        HostedStep producer = steps.get(input.step());
        for (Route route : producer.routes()) {
            if (route.toStage == stage && route.exchange.equals(input.exchange())) {
                return route;
            }
        }
        int from = producer.stage().index();
        int lane = lanes.computeIfAbsent(List.of(from, stage), unused -> lanes.size());
        Route route = new Route(routes.size(), from, stage, lane, input.exchange());
        routes.add(route);
        producer.routes().add(route);
        return route;
    }

    /** Gives rows to a step of the first stage. Times must not go back. */
    void feed(int step, long snapshot, Batch rows) {
        begin();
        if (snapshot != Snapshots.INITIAL) {
            proposeStart(snapshot);
            stages.get(0).open(snapshot);
            channels.open(snapshot);
            window.add(snapshot, rows.size());
        }
        steps.get(step).accept(0, rows);
    }

    /** A step of the first stage gets no more rows in the initial snapshot. */
    void endFeed(int step) {
        begin();
        steps.get(step).endInput(0);
    }

    void closeThrough(long snapshot) {
        begin();
        isFed = true;
        proposeStart(snapshot);
        fedThrough = Math.max(fedThrough, snapshot);
        if (isLoaded) {
            stages.get(0).runFirstThrough(fedThrough);
        }
    }

    /** Each worker names the first snapshot that it hears of before it closes any, so all know the least before they run one. */
    private void proposeStart(long snapshot) {
        if (readsClock && !hasProposedStart && snapshot != Snapshots.INITIAL) {
            hasProposedStart = true;
            propose(START_TOPIC, snapshot);
        }
    }

    /** As {@link org.flinkcypher.operator.OperatorContext#start}. */
    long start() {
        if (start == Snapshots.NEVER && agreement(START_TOPIC).isComplete()) {
            start = agreement(START_TOPIC).takeLeast();
        }
        return start;
    }

    /**
     * Takes rows from the feed. No later snapshot starts until every worker has finished the initial one. A worker always
     * follows a peer that is further on, which may be waiting for it, and so all come to rest at one snapshot.
     */
    boolean pull(Feed feed, long limit, boolean startsMore) {
        if (!isLoaded) {
            boolean fed = startsMore && feed.step(Snapshots.INITIAL);
            if (fed) {
                // Peers must have their rows before this worker turns to its own, or they would work one after the
                // other.
                channels.flush();
            }
            return fed;
        }
        boolean worked = false;
        long followed = Math.min(limit, channels.openedByAny());
        // Even without a shuffle no worker gets far ahead, or the result would have to hold its rows.
        window.finishThrough(Math.min(finishedThrough(), channels.closedByAll(0)));
        window.startBurst(profile.rows());
        boolean leads = startsMore && window.hasRoomToLead();
        boolean follows = window.hasRoomToFollow();
        while (window.burstHasRoom()
                && ((leads && feed.step(limit)) || (follows && fedThrough < followed && feed.step(followed)))) {
            worked = true;
        }
        channels.flush();
        return worked;
    }

    /** Runs the stages from one on, as far as they can go. */
    boolean run(int firstStage, boolean startsMore) {
        boolean worked = false;
        for (int stage = firstStage; stage < stages.size(); stage++) {
            if (stages.get(stage).run(startsMore)) {
                worked = true;
                channels.flush();
            }
        }
        if (!isLoaded && firstStage == 0 && channels.allHaveLoaded(stages.size() - 1)) {
            isLoaded = true;
            progress.forgetShards();
            closeThrough(fedThrough);
            worked = true;
        }
        if (hasBegun || id != Worker.MAIN_PLAN) {
            channels.flush();
        }
        if (!isDropped) {
            results.flush();
        }
        return worked;
    }

    void receive(Message message) {
        if (message instanceof Message.Packet packet) {
            channels.receive(packet);
        } else if (message instanceof Message.Feedback feedback) {
            rounds(feedback.step()).receive(feedback);
        } else if (message instanceof Message.Proposal proposal) {
            agreement(proposal.topic()).receive(proposal.sender(), proposal.number());
        }
    }

    /** Steps with no input have all their rows from the start. */
    void begin() {
        if (!hasBegun) {
            hasBegun = true;
            steps.forEach(HostedStep::begin);
        }
    }

    void suspend() {
        stages.forEach(Stage::suspend);
    }

    void save() {
        stages.forEach(Stage::save);
        indexes.forEach(VersionedCsr::save);
    }

    void closed(int stage, long snapshot) {
        channels.close(stage, snapshot);
        if (stage == stages.size() - 1) {
            if (snapshot >= installedAt || !readsClock) {
                results.closeThrough(snapshot);
            }
        }
    }

    void enqueue(int sender, Message.Part part) {
        stages.get(routes.get(part.route()).toStage).enqueue(sender, part);
    }

    /** As {@link Pacing#await}. */
    void await(int stage, BooleanSupplier condition) {
        profile.pause();
        pacing.await(stage, () -> {
            checkCancelled();
            return condition.getAsBoolean();
        });
        profile.leave();
    }

    void send(int peer, Message message) {
        if (peer == placement().worker()) {
            receive(message);
        } else {
            worker.send(peer, message);
        }
    }

    void takeMessages() {
        worker.takeMessages();
    }

    /** A topic is the number of a step or, if negative, the complement of a stage's. */
    Agreement agreement(int topic) {
        return agreements.computeIfAbsent(topic, unused -> new Agreement(workers()));
    }

    void propose(int topic, long number) {
        for (int peer = 0; peer < workers(); peer++) {
            send(peer, new Message.Proposal(placement().worker(), id, topic, number));
        }
    }

    Rounds rounds(int step) {
        return rounds.computeIfAbsent(step, unused -> new Rounds(this, step));
    }

    /** The index that a step keeps or stands for. */
    @Nullable
    VersionedCsr indexOf(int step) {
        return steps.get(step).spec() instanceof ImportSpec wanted
                ? worker.exported(wanted.index())
                : steps.get(step).operator().index();
    }

    /** All subtasks of the result first hear the same progress. */
    void drop() {
        if (!isDropped) {
            results.flush();
        }
        isDropped = true;
    }

    /** Stops it without a word to anyone. */
    void halt() {
        isDropped = true;
    }

    boolean isDropped() {
        return isDropped;
    }

    void checkCancelled() {
        pacing.giveWay();
        if (isDropped) {
            throw new DroppedException();
        }
        worker.host().checkCancelled();
    }

    String stateName(int step, String part) {
        return step + "/" + part;
    }

    /** Whether every worker has finished the initial snapshot. */
    boolean isLoaded() {
        return isLoaded;
    }

    /** The last snapshot that all stages have finished here. */
    long finishedThrough() {
        return stages.get(stages.size() - 1).closed();
    }

    long fedThrough() {
        return fedThrough;
    }

    /** Whether the feed has closed the initial snapshot. */
    boolean isFed() {
        return isFed;
    }

    long installedAt() {
        return installedAt;
    }

    int id() {
        return id;
    }

    Dataflow dataflow() {
        return dataflow;
    }

    HostedStep step(int step) {
        return steps.get(step);
    }

    List<Route> routes() {
        return routes;
    }

    List<VersionedCsr> indexes() {
        return indexes;
    }

    Map<String, Object> sharedObjects() {
        return sharedObjects;
    }

    Channels channels() {
        return channels;
    }

    ResultChannels results() {
        return results;
    }

    Profile profile() {
        return profile;
    }

    StateSpace state() {
        return state;
    }

    Host host() {
        return worker.host();
    }

    Host.Placement placement() {
        return worker.host().placement();
    }

    int workers() {
        return placement().workers();
    }
}
