nodes:
  - label: Payment
    key: id
    types: {amount: decimal, fees: list<decimal>, rate: float}
    source: [first.csv, {path: incoming, follow: true, format: csv}]
