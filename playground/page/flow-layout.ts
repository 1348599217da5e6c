// Lays a control-flow graph out in rows. An edge moves sideways only between rows, so it never passes behind a box.
import { reversePostorder } from '../../src/support/graph.ts';
import type { FlowNode } from '../messages.ts';

export const BOX_HEIGHT = 24;
const CHARACTER_WIDTH = 6.8;
const ROW_GAP = 30;
const BOX_GAP = 26;
const LANE_GAP = 12;
/** How far an edge that goes back keeps from its boxes and their corners. */
const CLEARANCE = 9;

/** A box, or with no width a place where an edge crosses a row. `x` is its middle. */
export interface Slot {
  x: number;
  readonly row: number;
  readonly width: number;
  readonly above: Slot[];
}

export interface FlowLayout {
  /** By node. */
  readonly boxes: readonly Slot[];
  /** As SVG paths. */
  readonly edges: readonly { readonly path: string; readonly goesBack: boolean }[];
  readonly left: number;
  readonly width: number;
  readonly height: number;
}

type Edge = readonly [from: number, to: number];

export function topOf({ row }: Slot): number {
  return ROW_GAP / 2 + row * (BOX_HEIGHT + ROW_GAP);
}

const rightOf = ({ x, width }: Slot): number => x + width / 2;
const mean = (numbers: readonly number[]): number =>
  numbers.reduce((sum, each) => sum + each, 0) / (numbers.length || 1);

/** Puts each slot under those that lead to it, as nearly as its neighbours allow. */
function arrange(row: readonly Slot[]): void {
  const wishes = row.map((slot) => ({ slot, x: mean(slot.above.map(({ x }) => x)) })).sort((a, b) => a.x - b.x);
  let free = -Infinity;
  for (const { slot, x } of wishes) {
    slot.x = Math.max(x, free + slot.width / 2);
    free = rightOf(slot) + (slot.width ? BOX_GAP : LANE_GAP);
  }
  const drift = mean(wishes.map(({ slot, x }) => slot.x - x));
  for (const slot of row) slot.x -= drift;
}

function pathDown(slots: readonly Slot[]): string {
  const [first, ...rest] = slots;
  const steps = rest.map((slot, index) => {
    const [top, bend] = [topOf(slot), topOf(slot) - ROW_GAP / 2];
    return `C${slots[index].x} ${bend} ${slot.x} ${bend - 4} ${slot.x} ${top - 4}V${top + (slot.width ? 0 : BOX_HEIGHT)}`;
  });
  return `M${first.x} ${topOf(first) + BOX_HEIGHT}${steps.join('')}`;
}

function pathBack(from: Slot, to: Slot, lane: number): string {
  const start = `M${rightOf(from) - CLEARANCE} ${topOf(from) + BOX_HEIGHT}v${CLEARANCE - 2}`;
  return `${start}H${lane}V${topOf(to) - CLEARANCE - 3}H${rightOf(to) - CLEARANCE}V${topOf(to)}`;
}

export function layOut(nodes: readonly FlowNode[]): FlowLayout {
  const order = [...new Set([...reversePostorder(nodes.map(({ successors }) => successors)), ...nodes.keys()])];
  const edges = order.flatMap((from) => nodes[from].successors.map((to): Edge => [from, to]));
  const goesBack = ([from, to]: Edge): boolean => order.indexOf(to) <= order.indexOf(from);
  const down = edges.filter((edge) => !goesBack(edge));
  const depths = nodes.map(() => 0);
  for (const [from, to] of down) depths[to] = Math.max(depths[to], depths[from] + 1);

  const rows: Slot[][] = Array.from({ length: Math.max(...depths) + 1 }, () => []);
  const addSlot = (row: number, width: number): Slot => rows[row][rows[row].push({ x: 0, row, width, above: [] }) - 1];
  const boxes = nodes.map(({ label }, id) => addSlot(depths[id], label.length * CHARACTER_WIDTH + 24));
  const chains = down.map(([from, to]) => {
    const crossings = rows.slice(depths[from] + 1, depths[to]).map((_, index) => addSlot(depths[from] + 1 + index, 0));
    const chain = [boxes[from], ...crossings, boxes[to]];
    for (let index = 1; index < chain.length; index++) chain[index].above.push(chain[index - 1]);
    return chain;
  });
  rows.forEach(arrange);

  // An edge that goes back passes to the right of all that it encloses, so inner loops come first.
  const rights = rows.map((row) => Math.max(...row.map(rightOf)));
  const spanOf = ([from, to]: Edge): number => Math.abs(depths[from] - depths[to]);
  const back = edges
    .filter(goesBack)
    .sort((a, b) => spanOf(a) - spanOf(b))
    .map(([from, to]) => {
      const [first, last] = [Math.min(depths[from], depths[to]), Math.max(depths[from], depths[to])];
      const lane = LANE_GAP + (from === to ? rightOf(boxes[from]) : Math.max(...rights.slice(first, last + 1)));
      for (let row = first; row <= last; row++) rights[row] = Math.max(rights[row], lane);
      return { path: pathBack(boxes[from], boxes[to], lane), goesBack: true };
    });
  const left = rows.flat().reduce((least, { x, width }) => Math.min(least, x - width / 2), 0) - 2;
  return {
    boxes,
    edges: [...chains.map((chain) => ({ path: pathDown(chain), goesBack: false })), ...back],
    left,
    width: Math.max(...rights) + 2 - left,
    height: rows.length * (BOX_HEIGHT + ROW_GAP),
  };
}
