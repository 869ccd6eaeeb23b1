// The query's text, its colours, and its errors in place.
import { parse } from './api.js';
import { byId, element, tell } from './dom.js';

const KEYWORDS = 'MATCH|OPTIONAL|WHERE|WITH|RETURN|UNWIND|CALL|YIELD|UNION|ORDER|BY|SKIP|LIMIT|AS|DISTINCT|AND|OR|XOR|NOT|IN|IS|'
  + 'CASE|WHEN|THEN|ELSE|END|EXISTS|ASC|DESC|STARTS|ENDS|CONTAINS|FILTER|LET|NEXT|SHORTEST|NULL|TRUE|FALSE';
const TOKEN = new RegExp([
  String.raw`(?<comment>//.*|/\*[^]*?\*/)`,
  String.raw`(?<literal>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\d+(?:\.\d+)?|\$\w+)`,
  String.raw`(?<label>:[\p{L}_][\p{L}\p{N}_]*)`,
  String.raw`(?<keyword>(?<!\.)(?:${KEYWORDS})\b)`,
  String.raw`[\p{L}_][\p{L}\p{N}_]*|\s+|[^]`,
].join('|'), 'giu');

const text = byId('text');

/** @param wrongAt the offset of an error, if there is one */
function paint(wrongAt = -1) {
  // The space after the text is where an error at its end shows, and keeps a last empty line open.
  const tokens = [...(text.value + ' ').matchAll(TOKEN)].map(token => {
    const kind = Object.keys(token.groups).find(name => token.groups[name]) ?? '';
    const isWrong = token.index <= wrongAt && wrongAt < token.index + token[0].length;
    return element('span', { className: isWrong ? kind + ' wrong' : kind }, token[0]);
  });
  byId('painted').replaceChildren(...tokens);
}

export function clearProblem() {
  tell(byId('problem'), null);
  paint();
}

export function showProblem({ message, line, column }) {
  // The message's later lines quote the query, which stands right above it.
  const lines = message.split('\n');
  tell(byId('problem'), line ? [lines[0].replace(/^.*?, line/, 'Line'), ...lines.slice(3)].join('\n') : message);
  if (line) {
    const before = text.value.split('\n').slice(0, line);
    const start = [...before.pop()].slice(0, column - 1).join('');
    paint([...before, start].join('\n').length);
  }
}

export function load(query, parameters = {}, name = '') {
  text.value = query;
  byId('parameters').value = Object.keys(parameters).length ? JSON.stringify(parameters) : '';
  byId('name').value = name;
  clearProblem();
}

export function request() {
  try {
    return { query: text.value.trim() ? text.value : text.placeholder, parameters: parse(byId('parameters').value.trim() || '{}') };
  } catch {
    throw new Error('The parameters must be a JSON object, such as {"least": 100}.');
  }
}

text.addEventListener('input', clearProblem);
