nodes:
  - {label: [Account, Party], source: [accounts.csv, account-changes.csv], key: id, time: at, op: op, labelColumn: kind, types: {tags: list<string>}}
relationships:
  - type: PAID
    source: [first-payments.csv, payments.csv]
    from: {label: Account, column: payer}
    to: {label: Account, column: payee}
    key: id
    time: at
    op: op
    retain: 5s
  - type: USED
    source: [first-logins.csv, logins.csv]
    from: {label: Account, column: account}
    to: {label: Device, column: device}
    time: at
    retain: 4s
