// Builds the page. Text only ever goes in as text nodes, so nothing from the graph can become markup.
import { Exact } from './api.js';

export const byId = id => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function tell(place, message) {
  place.hidden = !message;
  place.textContent = message ?? '';
}

export const counted = (count, noun) => `${Number(count).toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const moment = time => time === null ? 'the initial graph' : new Date(Number(time)).toISOString().replace('T', ' ').replace(/(\.000)?Z/, ' UTC');

export const isNumber = value => typeof value === 'number' || value instanceof Exact;
export const isNode = value => Array.isArray(value?.labels) && isNumber(value.id) && 'properties' in value;
export const isRelationship = value => typeof value?.type === 'string' && isNumber(value.id) && 'start' in value && 'end' in value;
export const hasParts = value => value !== null && typeof value === 'object' && !(value instanceof Exact);

/** A value as Cypher writes it. */
export function shown(value, quoted = false) {
  if (!hasParts(value)) {
    return quoted && typeof value === 'string' ? `'${value}'` : String(value);
  } else if (Array.isArray(value)) {
    return `[${value.map(item => shown(item, true)).join(', ')}]`;
  } else if (isNode(value)) {
    return `(${value.labels.map(label => ':' + label).join('')} ${shown(value.properties)})`;
  } else if (isRelationship(value)) {
    return `[:${value.type} ${shown(value.properties)}]`;
  }
  return `{${Object.entries(value).map(([key, item]) => `${key}: ${shown(item, true)}`).join(', ')}}`;
}

const PALETTE = ['#4f7cff', '#2fbf9b', '#f2a541', '#c569e0', '#ee6c7d', '#3cb4e0', '#93b83c', '#a3866a'];
const colors = new Map();

export function colorOf(label) {
  if (!colors.has(label)) {
    colors.set(label, PALETTE[colors.size % PALETTE.length]);
  }
  return colors.get(label);
}
