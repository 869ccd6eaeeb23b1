// An answer as a table. A row keeps its element for as long as it stays, so that only new ones flash.
import { element, isNumber, shown } from './dom.js';

const MOST_ROWS = 500;

export class Table {
  #body = element('tbody', {});
  #lines = new Map();
  #headers;
  #isDrawn = false;

  constructor(place, columns, onWhy) {
    this.columns = columns;
    this.onWhy = onWhy;
    this.#headers = columns.map(name => element('th', {}, name));
    place.replaceChildren(element('table', {}, element('thead', {}, element('tr', {}, ...this.#headers, element('th', {}))), this.#body));
  }

  /** Returns how many of the rows it shows. */
  draw(rows) {
    const before = this.#lines;
    this.#lines = new Map();
    rows.slice(0, MOST_ROWS).forEach(row => {
      let key = JSON.stringify(row);
      while (this.#lines.has(key)) {
        key += '+';
      }
      this.#lines.set(key, before.get(key) ?? this.#line(row));
    });
    before.forEach((line, key) => this.#lines.has(key) || line.remove());
    // Moving an element would start its flash again.
    [...this.#lines.values()].forEach((line, place) =>
      this.#body.children[place] === line || this.#body.insertBefore(line, this.#body.children[place] ?? null));
    this.#headers.forEach((header, column) => header.classList.toggle('number', isNumber(rows[0]?.[this.columns[column]])));
    this.#isDrawn = true;
    return this.#lines.size;
  }

  #line(row) {
    const cells = this.columns.map(name => row[name]).map(value =>
      element('td', { className: value === null ? 'null' : isNumber(value) ? 'number' : '', title: shown(value) }, shown(value)));
    const line = element('tr', { className: this.#isDrawn ? 'fresh' : '' }, ...cells,
      element('td', {}, element('button', { title: 'Show the nodes and relationships behind this row' }, 'why')));
    line.querySelector('button').onclick = () => {
      this.#body.querySelector('.chosen')?.classList.remove('chosen');
      line.classList.add('chosen');
      this.onWhy(row);
    };
    return line;
  }
}
