nodes:
  - label: Person
    source: people.csv
    key: handle
relationships:
  - type: KNOWS
    source: friendships.csv
    from: {label: Person, column: one}
    to: {label: Person, column: other}
    time: since
