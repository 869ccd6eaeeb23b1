nodes:
  - {label: Person, source: person.csv, key: id}
  - {label: Interest, source: interest.csv, key: id}
  - {label: City, source: city.csv, key: id}
  - {label: State, source: state.csv, key: id}
  - {label: Country, source: country.csv, key: id}
relationships:
  - {type: HAS_INTEREST, source: has_interest.csv, from: {label: Person, column: src}, to: {label: Interest, column: dst}}
  - {type: LIVES_IN, source: lives_in.csv, from: {label: Person, column: src}, to: {label: City, column: dst}}
  - {type: CITY_IN, source: city_in.csv, from: {label: City, column: src}, to: {label: State, column: dst}}
  - {type: STATE_IN, source: state_in.csv, from: {label: State, column: src}, to: {label: Country, column: dst}}
  - type: FOLLOWS
    from: {label: Person, column: src}
    to: {label: Person, column: dst}
