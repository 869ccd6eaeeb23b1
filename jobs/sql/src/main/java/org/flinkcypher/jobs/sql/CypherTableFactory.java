package org.flinkcypher.jobs.sql;

import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.jspecify.annotations.Nullable;

/** Makes the sources of a {@link CypherCatalog}: those of queries itself, and all others through their connectors. */
public final class CypherTableFactory implements DynamicTableSourceFactory {
    private final @Nullable CypherCatalog catalog;

    /** Flink takes this one for a query's table in any other catalog, which it can only refuse. */
    public CypherTableFactory() {
        this(null);
    }

    CypherTableFactory(@Nullable CypherCatalog catalog) {
        this.catalog = catalog;
    }

    @Override
    public String factoryIdentifier() {
        return QueryTable.CONNECTOR;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return QueryTable.REQUIRED;
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return QueryTable.OPTIONAL;
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        ResolvedCatalogTable table = context.getCatalogTable();
        if (catalog == null) {
            throw new ValidationException(
                    "A table of a Cypher query cannot be TEMPORARY, and must be in the catalog of its graph."
                            + " First run: CREATE CATALOG graphs WITH ('type' = 'cypher'); USE CATALOG graphs;");
        } else if (CypherCatalog.hasConnector(table, GraphTable.CONNECTOR)) {
            throw new ValidationException(
                    "A graph has no rows. Ask it through a table with 'connector' = '" + QueryTable.CONNECTOR + "'");
        } else if (CypherCatalog.hasConnector(table, QueryTable.CONNECTOR)) {
            return new CypherTableSource(
                    catalog,
                    new QueryTable(context.getObjectIdentifier().toObjectPath(), table),
                    Configuration.fromMap(context.getConfiguration().toMap()),
                    context.getClassLoader());
        }
        return FactoryUtil.createDynamicTableSource(
                null,
                context.getObjectIdentifier(),
                table,
                context.getEnrichmentOptions(),
                context.getConfiguration(),
                context.getClassLoader(),
                context.isTemporary());
    }
}
