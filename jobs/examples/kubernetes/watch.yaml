# For the Flink Kubernetes operator. UNTRIED: it has never been applied to a cluster.
#
# The image is Flink's with Java 17, a file system plugin for the bucket, and these files:
#   /opt/flink/usrlib/flink-cypher-job.jar
#   /opt/graph/bank.yaml
#   /opt/graph/owners.cypher
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: owners
spec:
  image: registry.example.com/flink-cypher-owners:1
  flinkVersion: v1_20
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "4"
    state.backend.type: rocksdb
    execution.checkpointing.interval: 10 s
    execution.checkpointing.dir: s3://bucket/owners/checkpoints
    execution.checkpointing.savepoint-dir: s3://bucket/owners/savepoints
    high-availability.type: kubernetes
    high-availability.storageDir: s3://bucket/owners/ha
  jobManager:
    resource: {memory: 2g, cpu: 1}
  taskManager:
    resource: {memory: 8g, cpu: 4}
  job:
    jarURI: local:///opt/flink/usrlib/flink-cypher-job.jar
    args: [watch, --graph, /opt/graph/bank.yaml, -f, /opt/graph/owners.cypher, --out, "kafka://broker:9092/owners"]
    parallelism: 4
    upgradeMode: savepoint
