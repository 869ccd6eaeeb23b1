package org.flinkcypher.jobs.sql;

import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.TableAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.flinkcypher.api.CypherGraph;
import org.flinkcypher.api.CypherTables;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.api.TableStreams;

/**
 * Holds ordinary tables and views, graphs over them, and tables defined by Cypher queries. Flink shows a connector no
 * table but its own, so only a catalog can hand a query the tables of its graph.
 */
final class CypherCatalog extends GenericInMemoryCatalog {
    private final ClassLoader classes;

    CypherCatalog(String name, ClassLoader classes) {
        super(name);
        this.classes = classes;
    }

    @Override
    public Optional<Factory> getFactory() {
        return Optional.of(new CypherTableFactory(this));
    }

    @Override
    public void createTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfExists)
            throws TableAlreadyExistException, DatabaseNotExistException {
        super.createTable(path, tableExists(path) ? table : checked(path, table), ignoreIfExists);
    }

    @Override
    public void alterTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfMissing)
            throws TableNotExistException {
        super.alterTable(path, checked(path, table), ignoreIfMissing);
    }

    /** A reader of this catalog's tables, which finds names as a session in that database does. */
    TableStreams reader(String database, Configuration settings, ClassLoader connectors) {
        Configuration own = new Configuration(settings);
        own.set(TableConfigOptions.TABLE_CATALOG_NAME, getName() + " (unused)");
        // A catalog store would find this catalog's name taken.
        own.setString("table.catalog-store.kind", "generic_in_memory");
        TableStreams reader = new TableStreams(own, connectors);
        reader.tables().registerCatalog(getName(), this);
        reader.tables().useCatalog(getName());
        reader.tables().useDatabase(database);
        return reader;
    }

    /** @param name in the database, or with its own before a dot */
    GraphTable graph(String database, String name) {
        ObjectPath path = name.contains(".") ? ObjectPath.fromString(name) : new ObjectPath(database, name);
        try {
            CatalogBaseTable table = getTable(path);
            if (!hasConnector(table, GraphTable.CONNECTOR)) {
                throw new ValidationException(
                        "'" + name + "' is no graph: it lacks 'connector' = '" + GraphTable.CONNECTOR + "'");
            }
            return new GraphTable(path, table.getOptions());
        } catch (TableNotExistException missing) {
            throw new ValidationException("The catalog " + getName() + " has no graph '" + name + "'");
        }
    }

    static boolean hasConnector(CatalogBaseTable table, String connector) {
        return connector.equals(table.getOptions().get(FactoryUtil.CONNECTOR.key()));
    }

    /** Refuses a wrong graph or query at once, and gives a query's table its columns if it declares none. */
    private CatalogBaseTable checked(ObjectPath path, CatalogBaseTable table) {
        if (hasConnector(table, GraphTable.CONNECTOR)) {
            CypherTables.check(
                    outline(new GraphTable(path, table.getOptions())),
                    path.getObjectName(),
                    "RETURN 1",
                    JobOptions.batch(),
                    null);
        } else if (hasConnector(table, QueryTable.CONNECTOR) && table instanceof ResolvedCatalogTable resolved) {
            QueryTable query = new QueryTable(path, resolved);
            DataType row = query.check(outline(graph(path.getDatabaseName(), query.graph())));
            if (resolved.getResolvedSchema().getColumnCount() == 0) {
                return CatalogTable.newBuilder()
                        .schema(Schema.newBuilder().fromRowDataType(row).build())
                        .comment(table.getComment())
                        .options(table.getOptions())
                        .build();
            }
        }
        return table;
    }

    private CypherGraph outline(GraphTable graph) {
        return graph.outline(reader(graph.database(), new Configuration(), classes));
    }
}
