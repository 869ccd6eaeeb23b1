// The continuous queries and the schema, which are asked for again and again.
import { call } from './api.js';
import { byId, colorOf, counted, element, moment } from './dom.js';

const cards = new Map();
const NO_QUERIES = element('p', { className: 'empty' }, 'None yet. Give a query a name, and keep it current.');
let chosen = null;

export function markChosen(name) {
  chosen = name;
  cards.forEach((card, other) => card.setAttribute('aria-current', other === name));
}

const seconds = millis => millis < 1000 ? `${millis} ms` : `${(millis / 1000).toFixed(1)} s`;

export async function refreshQueries(onChoose) {
  const status = byId('status');
  try {
    const { time, lagMillis, queries } = await call('GET', 'queries');
    await call('GET', 'health');
    status.textContent = `As of ${moment(time)} · lag ${seconds(lagMillis)}`;
    status.classList.remove('away');
    // Cards stay the same elements, so that a click or the focus outlasts a refresh.
    [...cards.keys()].filter(name => !queries.some(query => query.name === name)).forEach(name => cards.delete(name));
    const wanted = queries.length ? queries.map(query => card(query, onChoose)) : [NO_QUERIES];
    const list = byId('queries');
    if (wanted.length !== list.children.length || wanted.some((shown, place) => shown !== list.children[place])) {
      list.replaceChildren(...wanted);
    }
    markChosen(chosen);
    return queries;
  } catch (refusal) {
    status.textContent = refusal.code ? 'loading the graph' : 'the server is out of reach';
    status.classList.add('away');
    return [];
  }
}

function card(query, onChoose) {
  if (!cards.has(query.name)) {
    cards.set(query.name, element('button', { className: 'query' },
      element('div', {}, element('b', {}, query.name), element('span', {})),
      element('div', { className: 'muted' }, element('span', {}), element('span', {}), element('span', {}))));
  }
  const made = cards.get(query.name);
  const [state, rows, rate, lag] = made.querySelectorAll('span');
  Object.assign(state, { className: `state ${query.state}`, textContent: query.state });
  rows.textContent = counted(query.rowCount, 'row');
  rate.textContent = `${counted(query.changesPerSecond, 'change')}/s`;
  lag.textContent = `lag ${seconds(query.lagMillis)}`;
  made.onclick = () => onChoose(query);
  return made;
}

const escaped = name => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name : '`' + name.replaceAll('`', '``') + '`';

export async function refreshSchema(onSample) {
  const { labels, types, links } = await call('GET', 'schema');
  const open = new Set([...byId('schema').querySelectorAll('details[open]')].map(group => group.title));
  const group = (title, { name, count, properties }, swatch, notes, sample) =>
    element('details', { title, open: open.has(title) || (!byId('schema').hasChildNodes() && labels.length + types.length <= 4) },
      element('summary', {}, swatch, element('b', {}, name), element('span', { className: 'muted' }, Number(count).toLocaleString('en'))),
      ...notes.map(note => element('div', { className: 'muted' }, note)),
      ...Object.entries(properties).map(([key, type]) =>
        element('div', {}, element('span', { className: 'code' }, key), element('span', { className: 'muted' }, type.toLowerCase()))),
      element('button', { onclick: () => onSample(sample) }, 'Show some'));
  byId('schema').replaceChildren(
    ...labels.map(label => group(`(:${label.name})`, label, element('span', { className: 'swatch', style: `background: ${colorOf(label.name)}` }),
      [], `MATCH (n:${escaped(label.name)})\nRETURN n LIMIT 25`)),
    ...types.map(type => group(`[:${type.name}]`, type, element('span', { className: 'swatch type' }),
      links.filter(link => link.type === type.name).map(link => `${link.from} → ${link.to}`),
      `MATCH (a)-[r:${escaped(type.name)}]->(b)\nRETURN a, r, b LIMIT 25`)));
}
