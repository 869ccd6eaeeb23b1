// What the buttons do.
import { call, pathOf } from './api.js';
import { byId } from './dom.js';
import * as editor from './editor.js';
import { LiveAnswer } from './live.js';
import * as results from './results.js';
import { markChosen, refreshQueries, refreshSchema } from './sidebar.js';

/** A stream starts with the whole answer, which beyond this is too much for a page. */
const MOST_ROWS_FOLLOWED = 50_000;

let live = null;
let followed = null;
let running = null;

function begin(source) {
  live?.close();
  running?.abort();
  followed = source?.isContinuous ? source.title : null;
  markChosen(followed);
  results.begin(source);
}

/** Shows a refusal at its place in the query. */
const guarded = action => async (...given) => {
  editor.clearProblem();
  try {
    await action(...given);
  } catch (refusal) {
    if (refusal.name !== 'AbortError') {
      editor.showProblem(refusal);
    }
  }
};

function beginOneOff(request) {
  begin({
    title: 'Answer',
    plan: async () => (await call('POST', 'query', { ...request, query: 'EXPLAIN ' + request.query })).plan,
    why: row => call('POST', 'why', { ...request, row }),
  });
}

const run = guarded(async () => {
  const request = editor.request();
  beginOneOff(request);
  const own = running = new AbortController();
  byId('run').textContent = 'Cancel';
  try {
    const began = performance.now();
    results.show(await call('POST', 'query', request, own.signal), `${Math.round(performance.now() - began)} ms`);
  } finally {
    if (running === own) {
      running = null;
      byId('run').textContent = 'Run once';
    }
  }
});

const explain = guarded(async () => {
  const request = editor.request();
  // A line of its own moves each error down by just one.
  await call('POST', 'query', { ...request, query: 'EXPLAIN\n' + request.query })
    .catch(refusal => Promise.reject(Object.assign(refusal, refusal.line && {
      line: refusal.line - 1, message: refusal.message.replace(/line \d+/, `line ${refusal.line - 1}`) })));
  beginOneOff(request);
  results.choose('plan');
});

const follow = guarded(async ({ name }) => {
  const path = pathOf(name);
  const query = await call('GET', path);
  editor.load(query.query, query.parameters, name);
  begin({ title: name, isContinuous: true, plan: async () => (await call('GET', path)).plan, why: row => call('POST', path + '/why', { row }) });
  if (query.rowCount > MOST_ROWS_FOLLOWED) {
    const page = await call('GET', path + '/rows?_limit=500');
    if (followed === name) {
      results.show(page, 'too many to follow here');
    }
  } else {
    live = new LiveAnswer(name, query.order, answer => results.show(answer, 'live'), results.notify);
  }
});

const keep = guarded(async () => {
  const name = byId('name').value.trim();
  if (!name) {
    byId('name').focus();
    throw new Error('A continuous query needs a name.');
  }
  await call('PUT', pathOf(name), editor.request());
  await follow({ name });
  await refreshQueries(follow);
});

const drop = guarded(async () => {
  if (confirm(`Drop the query ${followed}?`)) {
    await call('DELETE', pathOf(followed));
    begin(null);
    await refreshQueries(follow);
  }
});

function sample(query) {
  editor.load(query);
  results.choose('picture');
  run();
}

/** Runs a task now, and again after each pause, but not while the page is hidden. It is tried again sooner if it fails. */
async function repeat(millis, task) {
  const isDone = !document.hidden && await task().then(() => true, () => false);
  setTimeout(() => repeat(millis, task), isDone ? millis : 1000);
}

byId('run').onclick = () => running ? running.abort() : run();
byId('explain').onclick = explain;
byId('keep').onclick = keep;
byId('drop').onclick = drop;
byId('text').onkeydown = event => { if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) run(); };

let isUntouched = true;
document.addEventListener('input', () => isUntouched = false);
document.addEventListener('click', () => isUntouched = false);
repeat(1000, async () => {
  const queries = await refreshQueries(follow);
  if (isUntouched && queries.length) {
    isUntouched = false;
    await follow(queries[0]);
  } else if (followed !== null) {
    await results.refreshPlan();
  }
});
repeat(30_000, () => refreshSchema(sample));
