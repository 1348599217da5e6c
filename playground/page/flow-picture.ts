import type { Flow, FlowNode } from '../messages.ts';
import { html, svg } from './dom.ts';
import { BOX_HEIGHT, layOut, topOf } from './flow-layout.ts';

const LEGEND =
  'Vulkan and WebGPU need structured control flow. Blue heads a selection and amber a loop, and dashed blocks were added. A number after a colon is a line of the source.';

function arrowHead(id: string): SVGElement {
  const shape = { markerWidth: 7, markerHeight: 6, refX: 7, refY: 3, orient: 'auto', markerUnits: 'userSpaceOnUse' };
  return svg('marker', { id, class: id, ...shape }, svg('path', { d: 'M0 0L7 3L0 6z' }));
}

function picture(nodes: readonly FlowNode[]): SVGElement {
  const { boxes, edges, left, width, height } = layOut(nodes);
  const lines = edges.map(({ path, goesBack }) => {
    const direction = goesBack ? 'back' : 'down';
    return svg('path', { class: `edge ${direction}`, d: path, 'marker-end': `url(#${direction})` });
  });
  const labelled = nodes.map(({ label, role, isAdded }, id) => {
    const box = boxes[id];
    return svg(
      'g',
      { class: isAdded ? `${role} added` : role },
      svg('rect', { x: box.x - box.width / 2, y: topOf(box), width: box.width, height: BOX_HEIGHT, rx: 5 }),
      svg('text', { x: box.x, y: topOf(box) + BOX_HEIGHT / 2 }, label),
    );
  });
  const frame = { width, height, viewBox: `${left} 0 ${width} ${height}`, role: 'img' };
  return svg('svg', frame, arrowHead('down'), arrowHead('back'), ...labelled, ...lines);
}

export function flowPictures({ before, after }: Flow): HTMLElement[] {
  const figure = (caption: string, nodes: readonly FlowNode[]): HTMLElement =>
    html('figure', {}, html('figcaption', {}, caption), picture(nodes));
  return [
    html('p', { class: 'hint' }, LEGEND),
    html('div', { class: 'flows' }, figure('As written', before), figure('Structured', after)),
  ];
}
