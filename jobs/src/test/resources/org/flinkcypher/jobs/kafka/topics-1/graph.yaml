nodes:
  - label: Order
    key: id
    time: due
    retain: 100000d
    source: {topic: orders, name: orders, servers: localhost:9092, format: debezium}
  - label: Note
    key: id
    time: at
    source: {topic: notes, name: notes, servers: localhost:9092}
