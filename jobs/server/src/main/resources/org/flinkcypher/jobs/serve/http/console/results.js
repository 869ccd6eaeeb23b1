// The result card: one answer as a table, a drawing or a plan, and the matches behind a row.
import { byId, counted, element, moment, tell } from './dom.js';
import { Picture } from './picture.js';
import { Table } from './table.js';

const picture = new Picture(byId('picture'));
const matches = new Picture(byId('why-picture'));
const tabs = [...byId('tabs').children];

let view = 'table';
let source = null;
let table = null;
let rows = [];

export function choose(next) {
  view = next;
  for (const tab of tabs) {
    tab.setAttribute('aria-selected', tab.dataset.view === view);
    byId(tab.dataset.view).hidden = tab.dataset.view !== view;
  }
  if (view !== 'table') {
    byId('why').hidden = true;
  }
  if (view === 'picture') {
    picture.draw(rows);
  }
  refreshPlan();
}

/** @param next has a title, and functions that fetch the plan and the matches behind a row */
export function begin(next) {
  source = next;
  table = null;
  rows = [];
  picture.clear();
  byId('title').textContent = next?.title ?? 'Answer';
  byId('drop').hidden = !next?.isContinuous;
  byId('why').hidden = true;
  ['table', 'plan', 'summary'].forEach(id => byId(id).replaceChildren());
  notify(null);
  refreshPlan();
}

export function notify(message, isError = false) {
  tell(byId('notice'), message);
  byId('notice').classList.toggle('error', isError);
}

export function show(answer, remark) {
  rows = answer.rows;
  if (table === null || JSON.stringify(table.columns) !== JSON.stringify(answer.columns)) {
    table = new Table(byId('table'), answer.columns, explainRow);
  }
  const drawn = table.draw(rows);
  const count = answer.rowCount ?? rows.length;
  byId('summary').textContent = `${drawn < count ? `the first ${drawn} of ` : ''}${counted(count, 'row')} · ${remark} · ${moment(answer.time)}`;
  notify(answer.error?.message ?? answer.warnings?.join('\n'), Boolean(answer.error));
  if (view === 'picture') {
    picture.draw(rows);
  }
}

export async function refreshPlan() {
  const asked = source;
  if (view === 'plan' && asked) {
    const plan = await asked.plan().catch(refusal => refusal.message);
    if (asked === source) {
      // The figures stand at the end of each line. They go first, where they can be compared.
      byId('plan').replaceChildren(...(plan ?? '').split('\n').flatMap(line => {
        const [, step, count, time] = line.match(/^(.*\])\s+([\d,]+ rows), ([\d.]+ ms)$/) ?? [null, line, '', ''];
        return [element('b', {}, asked.isContinuous ? count.padStart(16) + time.padStart(13) + '   ' : ''), step + '\n'];
      }));
    }
  }
}

async function explainRow(row) {
  const asked = source;
  byId('why').hidden = false;
  byId('why-summary').textContent = 'looking';
  matches.clear();
  try {
    const found = await asked.why(row);
    if (asked === source) {
      byId('why-summary').textContent = moment(found.time);
      matches.clear();
      matches.draw([found.nodes, found.relationships]);
    }
  } catch (refusal) {
    byId('why-summary').textContent = refusal.message;
  }
}

tabs.forEach(tab => tab.onclick = () => choose(tab.dataset.view));
byId('why-close').onclick = () => byId('why').hidden = true;
choose(view);
