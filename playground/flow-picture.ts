import dagre from '@dagrejs/dagre';
import { html, svg } from './dom.ts';
import type { Flow, FlowNode } from './messages.ts';

const CHARACTER_WIDTH = 6.8;
const NODE_HEIGHT = 22;

function picture(nodes: readonly FlowNode[]): SVGElement {
  const graph = new dagre.graphlib.Graph().setGraph({ ranksep: 22, nodesep: 18, marginx: 2, marginy: 2 });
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
  const edges = graph.edges().map((edge) => {
    const points = graph.edge(edge).points.map(({ x, y }: { x: number; y: number }) => `${x},${y}`);
    return svg('polyline', { points: points.join(' '), 'marker-end': 'url(#arrow)' });
  });
  const boxes = nodes.map(({ label, role }, id) => {
    const { x, y, width, height } = graph.node(`${id}`);
    return svg(
      'g',
      { class: role },
      svg('rect', { x: x - width / 2, y: y - height / 2, width, height, rx: 4 }),
      svg('text', { x, y }, label),
    );
  });
  const { width = 0, height = 0 } = graph.graph();
  return svg('svg', { width, height, role: 'img' }, arrow, ...edges, ...boxes);
}

export function flowPictures(flows: readonly Flow[]): HTMLElement[] {
  const figure = (caption: string, nodes: readonly FlowNode[]): HTMLElement =>
    html('figure', {}, html('figcaption', {}, caption), picture(nodes));
  return flows.flatMap(({ name, before, after }) => [
    html('h2', {}, name),
    html(
      'div',
      { class: 'flows' },
      figure('As written', before),
      figure('Structured: selections blue, loops amber', after),
    ),
  ]);
}
