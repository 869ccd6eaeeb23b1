nodes:
  - label: Account
    source: accounts.csv
    key: id
relationships:
  - type: PAID
    source: payments.csv
    from: {label: Account, column: payer}
    to: {label: Account, column: payee}
    key: id
    time: at
    op: op
