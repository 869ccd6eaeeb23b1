// Loads the follows graph into LadybugDB and answers one JSON request a line. Arguments: data folder, threads, megabytes.
const { Database, Connection } = require("@ladybugdb/core");
const readline = require("node:readline");

const [folder, threads, megabytes] = process.argv.slice(2);
const file = (name) => JSON.stringify(`${folder}/${name}.csv`);
const line = (value) => JSON.stringify(value, (_, v) => (typeof v === "bigint" ? Number(v) : v)) + "\n";

const database = new Database(":memory:", megabytes * 2 ** 20);
const connection = new Connection(database, Number(threads));
for (const statement of [
  "CREATE NODE TABLE Person(id INT64 PRIMARY KEY, name STRING, gender STRING, age INT64)",
  "CREATE NODE TABLE Interest(id INT64 PRIMARY KEY, interest STRING)",
  "CREATE REL TABLE FOLLOWS(FROM Person TO Person)",
  "CREATE REL TABLE HAS_INTEREST(FROM Person TO Interest)",
  ...["Person", "Interest", "FOLLOWS", "HAS_INTEREST"].map((t) => `COPY ${t} FROM ${file(t.toLowerCase())} (header=true)`),
]) {
  connection.querySync(statement).close();
}

readline.createInterface({ input: process.stdin }).on("line", (request) => {
  const result = connection.querySync(JSON.parse(request).query);
  process.stdout.write(result.getAllSync().map(line).join(""));
  result.close();
});
