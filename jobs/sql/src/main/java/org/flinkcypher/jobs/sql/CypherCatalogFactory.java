package org.flinkcypher.jobs.sql;

import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** Answers {@code CREATE CATALOG name WITH ('type' = 'cypher')}. */
public final class CypherCatalogFactory implements CatalogFactory {
    @Override
    public String factoryIdentifier() {
        return "cypher";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public Catalog createCatalog(Context context) {
        FactoryUtil.createCatalogFactoryHelper(this, context).validate();
        return new CypherCatalog(context.getName(), context.getClassLoader());
    }
}
