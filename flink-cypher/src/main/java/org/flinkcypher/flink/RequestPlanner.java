package org.flinkcypher.flink;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.Serializable;
import java.time.Duration;
import java.util.UUID;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.FixedSamples;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanCache;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.plan.cost.Statistics;

/**
 * Plans the queries that are asked of a running job. Each worker and the result come to the same plan, and those in one JVM
 * share the work.
 *
 * @param id tells this planner's copies from those of other jobs
 * @param isLive whether the graph has a live source, so that a snapshot's time is about the present
 */
public record RequestPlanner(
        UUID id, GraphSchema schema, FixedSamples samples, long every, boolean fastOperators, boolean isLive)
        implements Serializable {
    private static final Duration KEPT_WHILE_IDLE = Duration.ofMinutes(30);
    private static final int MOST_FOLLOWED_PLANS_KEPT = 64;

    private static final Cache<UUID, Plans> PLANS = CacheBuilder.newBuilder()
            .expireAfterAccess(KEPT_WHILE_IDLE)
            .softValues()
            .build();

    private record Plans(PlanCache oneOff, Cache<QueryRequest, Dataflow> followed) {}

    /** @throws QueryException if the query is wrong or not supported */
    public Dataflow plan(QueryRequest request, long snapshot) {
        boolean follows = request.kind() == QueryRequest.Kind.FOLLOW;
        PlanOptions options = new PlanOptions(
                follows ? PlanOptions.Mode.CONTINUOUS : PlanOptions.Mode.BATCH,
                request.parameters(),
                isLive && snapshot != Snapshots.INITIAL
                        ? snapshot
                        : request.terms().now(),
                every,
                fastOperators,
                samples);
        NamedQuery query = new NamedQuery(follows ? request.name() : "query", request.text());
        Plans plans = PLANS.asMap()
                .computeIfAbsent(
                        id,
                        unused -> new Plans(
                                new PlanCache(new Statistics(schema, samples)),
                                CacheBuilder.newBuilder()
                                        .maximumSize(MOST_FOLLOWED_PLANS_KEPT)
                                        .build()));
        try {
            if (follows) {
                return plans.followed()
                        .asMap()
                        .computeIfAbsent(request, unused -> Planner.planOverKeptGraph(query, schema, options));
            }
            return request.terms().why() == null
                    ? plans.oneOff().plan(request.text(), options).dataflow()
                    : Planner.planOverKeptGraph(
                            query, schema, options, request.terms().why());
        } catch (QueryException refusal) {
            throw refusal;
        } catch (RuntimeException | StackOverflowError fault) {
            // The job must outlive any one query.
            throw new QueryException(ErrorCode.INTERNAL_ERROR, "The query could not be planned: " + fault, null);
        }
    }
}
