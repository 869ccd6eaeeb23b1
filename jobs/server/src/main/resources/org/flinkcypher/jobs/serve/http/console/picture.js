// Nodes and relationships as a drawing, in which a click on a node adds its neighbours.
import cytoscape from './cytoscape.js';
import { call } from './api.js';
import { colorOf, counted, element, hasParts, isNode, isRelationship, shown } from './dom.js';

const MOST_ELEMENTS = 600;
const MOST_NEIGHBOURS = 30;
const NEIGHBOURS = `MATCH (n)-[r]-(other) WHERE id(n) = $id RETURN n, r, other LIMIT ${MOST_NEIGHBOURS}`;

function caption({ properties, labels }) {
  const key = ['name', 'title', 'id'].find(name => Object.hasOwn(properties, name)) ?? Object.keys(properties)[0];
  return key === undefined ? labels[0] ?? '' : shown(properties[key]).slice(0, 28);
}

/** The drawing's elements for all nodes and relationships inside a value, by id. An end that is not among them is a blank node. */
function elementsIn(value, found = new Map()) {
  if (found.size >= MOST_ELEMENTS || !hasParts(value)) {
    return found;
  } else if (isNode(value)) {
    found.set('n' + value.id, { id: 'n' + value.id, key: value.id, caption: caption(value), color: colorOf(value.labels[0] ?? ''), detail: shown(value) });
  } else if (isRelationship(value)) {
    [value.start, value.end].filter(end => !found.has('n' + end))
      .forEach(end => found.set('n' + end, { id: 'n' + end, key: end, caption: '', color: '#a9b2c4', detail: '', isBlank: true }));
    found.set('r' + value.id, { id: 'r' + value.id, source: 'n' + value.start, target: 'n' + value.end, caption: value.type, detail: shown(value) });
  } else {
    Object.values(value).forEach(part => elementsIn(part, found));
  }
  return found;
}

function style() {
  const color = name => getComputedStyle(document.body).getPropertyValue(name).trim();
  return [
    { selector: 'node', style: {
      label: 'data(caption)', 'background-color': 'data(color)', width: 26, height: 26, color: color('--text'), 'font-size': 11,
      'text-valign': 'bottom', 'text-margin-y': 4, 'text-outline-color': color('--card'), 'text-outline-width': 2, 'min-zoomed-font-size': 6 } },
    { selector: 'edge', style: {
      label: 'data(caption)', width: 1.4, 'curve-style': 'bezier', 'target-arrow-shape': 'triangle', 'line-color': '#a9b2c4',
      'target-arrow-color': '#a9b2c4', color: color('--muted'), 'font-size': 8, 'text-rotation': 'autorotate', 'min-zoomed-font-size': 8,
      'text-background-color': color('--card'), 'text-background-opacity': 1, 'text-background-padding': 2 } },
  ];
}

export class Picture {
  #detail = element('p', { className: 'detail' });
  #drawing;

  /** What clicks have added, which stays when the answer changes. */
  #expanded = new Map();
  #given = new Map();

  constructor(place) {
    const canvas = element('div', { className: 'canvas' });
    place.replaceChildren(canvas, this.#detail);
    this.#drawing = cytoscape({ container: canvas, style: style(), maxZoom: 1.5, minZoom: 0.1, boxSelectionEnabled: false });
    this.#drawing.on('mouseover', 'node, edge', ({ target }) => this.#detail.textContent = target.data('detail'));
    this.#drawing.on('mouseout', 'node, edge', () => this.#describe());
    this.#drawing.on('tap', 'node', ({ target }) => this.#expand(target));
  }

  clear() {
    this.#expanded.clear();
    this.#drawing.elements().remove();
  }

  draw(value) {
    this.#given = elementsIn(value);
    this.#update();
  }

  async #expand(node) {
    try {
      const { rows } = await call('POST', 'query', { query: NEIGHBOURS, parameters: { id: node.data('key') } });
      elementsIn(rows).forEach((data, id) => this.#expanded.set(id, data));
      this.#update(node.position());
    } catch (refusal) {
      this.#detail.textContent = refusal.message;
    }
  }

  #update(origin = { x: 0, y: 0 }) {
    const wanted = new Map(this.#expanded);
    this.#given.forEach((data, id) => (data.isBlank && wanted.has(id)) || wanted.set(id, data));
    const drawing = this.#drawing;
    drawing.resize();
    drawing.elements().filter(drawn => !wanted.has(drawn.id())).remove();
    drawing.elements().forEach(drawn => { drawn.data(wanted.get(drawn.id())); });
    const isFirst = drawing.nodes().empty();
    const near = () => ({ x: origin.x + 200 * (Math.random() - 0.5), y: origin.y + 200 * (Math.random() - 0.5) });
    const added = drawing.add([...wanted.values()].filter(data => drawing.getElementById(data.id).empty()).map(data => ({ data, position: near() })));
    if (added.nodes().nonempty()) {
      drawing.layout({ name: 'cose', animate: false, randomize: isFirst, padding: 45, nodeRepulsion: () => 20000, idealEdgeLength: () => 90,
        componentSpacing: 60, nodeDimensionsIncludeLabels: true }).run();
    }
    this.#describe();
  }

  #describe() {
    const drawing = this.#drawing;
    this.#detail.textContent = drawing.nodes().empty()
      ? 'There are no nodes or relationships here. Return some, or ask why of a row.'
      : `${counted(drawing.nodes().length, 'node')}, ${counted(drawing.edges().length, 'relationship')}. Click a node to add its neighbours.`;
  }
}
