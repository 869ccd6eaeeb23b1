nodes:
  - {label: Account, source: accounts.csv, key: id}
relationships:
  - type: PAID
    source: {path: payments, follow: true}
    from: {label: Account, column: payer}
    to: {label: Account, column: payee}
    key: id
    time: at
    types: {amount: integer}
    retain: 45s
