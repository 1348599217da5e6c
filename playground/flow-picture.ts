import dagre from '@dagrejs/dagre';
import { html, svg } from './dom.ts';
import type { Flow, FlowNode } from './messages.ts';

const CHARACTER_WIDTH = 6.8;
const NODE_HEIGHT = 22;
const MARGIN = 2;

interface Point {
  readonly x: number;
  readonly y: number;
}

/** Rounds each corner, by curving from the middle of one segment to the middle of the next. */
function curveThrough(points: readonly Point[]): string {
  const text = ({ x, y }: Point): string => `${x} ${y}`;
  const middle = (a: Point, b: Point): string => text({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  const corners = points.slice(1, -1).map((corner, index) => `Q${text(corner)} ${middle(corner, points[index + 2])}`);
  return `M${text(points[0])}L${middle(points[0], points[1])}${corners.join('')}L${text(points[points.length - 1])}`;
}

function picture(nodes: readonly FlowNode[]): SVGElement {
  const graph = new dagre.graphlib.Graph().setGraph({ ranksep: 22, nodesep: 18, marginx: MARGIN, marginy: MARGIN });
  nodes.forEach(({ label, successors }, id) => {
    graph.setNode(`${id}`, { width: label.length * CHARACTER_WIDTH + 16, height: NODE_HEIGHT });
    for (const successor of successors) graph.setEdge(`${id}`, `${successor}`, {});
  });
  dagre.layout(graph);
  const arrow = svg(
    'marker',
    { id: 'arrow', markerWidth: 7, markerHeight: 6, refX: 7, refY: 3, orient: 'auto' },
    svg('path', { d: 'M0 0L7 3L0 6z' }),
  );
  const routes = graph.edges().map((edge): Point[] => graph.edge(edge).points);
  const edges = routes.map((route) =>
    svg('path', { class: 'edge', d: curveThrough(route), 'marker-end': 'url(#arrow)' }),
  );
  const boxes = nodes.map(({ label, role, isAdded }, id) => {
    const { x, y, width, height } = graph.node(`${id}`);
    return svg(
      'g',
      { class: isAdded ? `${role} added` : role },
      svg('rect', { x: x - width / 2, y: y - height / 2, width, height, rx: 4 }),
      svg('text', { x, y }, label),
    );
  });
  // The size that dagre gives leaves out the edges, which pass beside the boxes.
  const { width: boxesWidth = 0, height = 0 } = graph.graph();
  const across = routes.flat().map(({ x }) => x);
  const left = Math.min(MARGIN, ...across) - MARGIN;
  const width = Math.max(boxesWidth, ...across) + MARGIN - left;
  return svg('svg', { width, height, viewBox: `${left} 0 ${width} ${height}`, role: 'img' }, arrow, ...edges, ...boxes);
}

export function flowPictures(flows: readonly Flow[]): HTMLElement[] {
  const figure = (caption: string, nodes: readonly FlowNode[]): HTMLElement =>
    html('figure', {}, html('figcaption', {}, caption), picture(nodes));
  const legend =
    'Vulkan needs structured control flow. Blue heads a selection, amber a loop; dashed blocks were added.';
  return [
    html('p', { class: 'hint' }, legend),
    ...flows.flatMap(({ name, before, after }) => [
      html('h2', {}, name),
      html('div', { class: 'flows' }, figure('As written', before), figure('Structured', after)),
    ]),
  ];
}
