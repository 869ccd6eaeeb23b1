// A continuous query's answer, kept current from its stream of changes.
import { parse, pathOf, url } from './api.js';
import { isNumber, shown } from './dom.js';

const REDRAW_MILLIS = 200;

function compare(one, other) {
  if (one === null || other === null) {
    return (one === null) - (other === null);
  }
  return isNumber(one) && isNumber(other) ? one - other : shown(one).localeCompare(shown(other));
}

export class LiveAnswer {
  #source;
  #timer = null;

  /** By a row's text: the row, and how often the answer has it. */
  #rows = new Map();
  #answer = null;

  /** @param order the columns that the query sorts by */
  constructor(name, order, onChange, onEnd) {
    this.order = order;
    this.onChange = onChange;
    this.#source = new EventSource(url(pathOf(name) + '/changes'));
    const on = (type, take) => this.#source.addEventListener(type, event => take(parse(event.data)));
    on('answer', ({ time, columns, rows, error }) => {
      this.#rows.clear();
      this.#apply({ time, columns, error }, rows.map(row => ({ diff: 1, row })));
    });
    on('changes', ({ time, changes }) => this.#apply({ ...this.#answer, time, error: null }, changes));
    on('failing', ({ error }) => this.#apply({ ...this.#answer, error }, []));
    on('dropped', ({ reason }) => onEnd(reason));
  }

  close() {
    this.#source.close();
    clearTimeout(this.#timer);
  }

  #apply(answer, changes) {
    this.#answer = answer;
    for (const { diff, row } of changes) {
      const key = JSON.stringify(row);
      const copies = (this.#rows.get(key)?.copies ?? 0) + diff;
      if (copies === 0) {
        this.#rows.delete(key);
      } else {
        this.#rows.set(key, { row, copies });
      }
    }
    this.#timer ??= setTimeout(() => this.#tell(), REDRAW_MILLIS);
  }

  #tell() {
    this.#timer = null;
    // Ties go by all columns, so that a row whose count changes stays in its place.
    const keys = [...this.order, ...this.#answer.columns.map(column => ({ column }))];
    const rows = [...this.#rows.values()].flatMap(({ row, copies }) => Array(copies).fill(row)).sort((one, other) =>
      keys.reduce((sign, { column, descending }) => sign || (descending ? -1 : 1) * compare(one[column] ?? null, other[column] ?? null), 0));
    this.onChange({ ...this.#answer, rows });
  }
}
