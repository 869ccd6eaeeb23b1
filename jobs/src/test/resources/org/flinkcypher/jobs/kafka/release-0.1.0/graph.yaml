nodes:
  - label: Item
    key: id
    time: at
    op: op
    types: {price: decimal}
    source: [first.csv, {path: incoming, follow: true, format: csv}]
