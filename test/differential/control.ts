// Random control flow: any graph, irreducible ones included. A step counter ends every cycle, and a hash records the path.
import { DominatorTree, reversePostorder } from '../../src/support/graph.ts';
import { comparison } from './expressions.ts';
import { i1, i32, int, randomConstant, randomScalar } from './types.ts';
import { constant, typed } from './writer.ts';

const MOST_STEPS = 12;

/** The first edge of a block leads forward, and the last block is the way out. Edges may repeat. */
function randomGraph(random, size) {
  return Array.from({ length: size }, (_, block) => {
    if (block === size - 1) return [];
    const forward = () => block + 1 + random.below(random.chance(0.6) ? 1 : size - block - 1);
    const other = () =>
      block > 0 && random.chance(0.4) ? 1 + random.below(block) : block + 1 + random.below(size - block - 1);
    return [forward(), ...Array.from({ length: random.pick([0, 1, 1, 1, 1, 2, 3]) }, other)];
  });
}

function branch(w, targets, mayRepeat, uniformWord) {
  const { random } = w;
  const labels = targets.map((target) => `label %${target}`);
  if (labels.length === 1) return w.effect(`br ${labels[0]}`);
  const word = () => w.binary('lshr', uniformWord, 8 + random.below(20));
  if (labels.length === 2 && random.chance(0.8)) {
    const wish = uniformWord ? w.resize(word(), i1) : comparison(w, randomScalar(random));
    return w.effect(`br ${typed(w.binary('and', wish, mayRepeat))}, ${labels[1]}, ${labels[0]}`);
  }
  const type = int(random.pick([3, 8, 17, 32, 32, 64, 70]));
  // The cases may differ in their top bits only; zero leads to the default.
  const shift = random.pick([0, type.bits - 2]);
  const chosen = w.binary('shl', w.binary('and', uniformWord ? w.resize(word(), type) : w.value(type), 3), shift);
  const cases = labels.slice(1).map((label, index) => `${type.text} ${BigInt(index + 1) << BigInt(shift)}, ${label}`);
  w.effect(`switch ${typed(w.select(mayRepeat, chosen, constant(type, 0)))}, ${labels[0]} [ ${cases.join(' ')} ]`);
}

/**
 * Writes a graph of blocks that `fill` gives statements. With `uniformWord`, an i32 that all work-items agree on,
 * they all take the same path.
 */
export function writeRegion(w, size, fill, uniformWord) {
  const { random } = w;
  const graph = randomGraph(random, size);
  const order = reversePostorder(graph);
  const dominators = new DominatorTree(graph);
  const labels = graph.map(() => w.name('block'));
  const outer = w.lines;
  const blocks = [];
  for (const id of order) {
    const block = { lines: id === 0 ? outer : [], phis: [] };
    blocks[id] = block;
    w.lines = block.lines;
    if (id > 0) {
      w.enter(labels[id]);
      w.pool = [...blocks[dominators.parents[id]].pool];
      const types = Array.from({ length: random.below(3) }, () => random.pick(w.pool).type);
      block.phis = [i32, i32, ...types].map((type) => ({ type, text: w.name() }));
      w.pool.push(...block.phis.slice(2));
    }
    const [steps, path] = id > 0 ? block.phis : [constant(i32, 0), uniformWord ?? constant(i32, 1)];
    block.carried = [w.binary('add', steps, 1), w.binary('mul', w.binary('add', path, id + 1), 0x2545f491)];
    if (id > 0) fill();
    const targets = graph[id].map((target) => labels[target]);
    const mayRepeat = () =>
      graph[id].some((target) => target <= id) ? w.compare('icmp ult', steps, MOST_STEPS) : constant(i1, 'true');
    if (targets.length > 0) branch(w, targets, mayRepeat(), uniformWord && block.carried[1]);
    Object.assign(block, { pool: w.pool, end: w.label });
  }
  for (const id of order)
    writePhis(
      w,
      blocks[id],
      order.flatMap((from) => graph[from].filter((to) => to === id).map(() => blocks[from])),
    );
  // Blocks may be written in any order, but the caller goes on in the last.
  const exit = blocks[size - 1];
  const middle = order.filter((id) => id > 0 && id < size - 1).map((id) => [random.fraction(), blocks[id].lines]);
  outer.push(...middle.sort((a, b) => a[0] - b[0]).flatMap(([, lines]) => lines), ...exit.lines);
  Object.assign(w, { lines: outer, pool: exit.pool, label: exit.end });
  w.observe(exit.carried[1]);
}

/** `edges` has a predecessor once for each of its edges, all of which must bring the same value. */
function writePhis(w, block, edges) {
  const lines = block.phis.map(({ type, text }, index) => {
    const pick = (from) => {
      const known = from.pool.filter((value) => value.type.text === type.text);
      const isConstant = type.kind !== 'pointer' && w.random.chance(0.15);
      return (
        from.carried[index]?.text ?? (isConstant ? randomConstant(w.random, type) : w.random.pick(known.slice(-3)).text)
      );
    };
    const values = new Map(edges.map((from) => [from, pick(from)]));
    return `  ${text} = phi ${type.text} ${edges.map((from) => `[ ${values.get(from)}, %${from.end} ]`).join(', ')}`;
  });
  block.lines.splice(1, 0, ...lines);
}
