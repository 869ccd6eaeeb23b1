# No node table: an account exists while a transfer in the window touches it.
relationships:
  - type: SENT
    source: transfers.csv
    from: {label: Account, column: sender}
    to: {label: Account, column: receiver}
    time: at
    retain: 1h
