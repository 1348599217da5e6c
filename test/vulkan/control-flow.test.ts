import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { Random } from '../support/random.ts';
import { compileValid, ON_VULKAN, run } from './support.ts';

const HEADER = 'target triple = "spir64-unknown-unknown"\ndeclare spir_func i64 @_Z13get_global_idj(i32)\n';
const FUEL = 40;

/** Successors by block; none returns. With `backward` edges the graph has loops, often irreducible ones. */
function randomGraph(random, backward) {
  const size = 3 + random.below(14);
  return Array.from({ length: size }, (_, block) => {
    if (block === size - 1 || (block > 0 && random.chance(0.1))) return [];
    const target = () =>
      block > 0 && random.chance(backward)
        ? 1 + random.below(block)
        : block + 1 + random.below(Math.min(size - block - 1, 4));
    return Array.from({ length: random.pick([1, 2, 2, 2, 2, 4]) }, target);
  });
}

/** Each block mixes its number into a hash, whose bits pick the edge. Backward edges use up fuel. */
function walk(graph, seed) {
  let [hash, fuel] = [seed, FUEL];
  for (let block = 0; ; ) {
    hash = (Math.imul(hash, 1664525) + block + 1013904223) >>> 0;
    const edges = graph[block];
    if (edges.length === 0 || (edges.some((to) => to <= block) && --fuel === 0)) return hash;
    block = edges[(hash >>> 20) % edges.length];
  }
}

function functionOf(graph, name) {
  const blocks = graph.map((edges, block) => {
    const sources = graph.flatMap((targets, from) => targets.filter((to) => to === block).map(() => from));
    const incoming = (value, first) =>
      sources.length === 0
        ? `add i32 ${first}, 0`
        : `phi i32 ${sources.map((from) => `[ %${value}${from}, %t${from} ]`).join(', ')}`;
    const loops = edges.some((to) => to <= block);
    const cases = edges.slice(1).map((to, index) => `i32 ${index + 1}, label %b${to}`);
    const branch = [
      `ret i32 %hash${block}`,
      `br label %b${edges[0]}`,
      `%c${block} = icmp eq i32 %pick${block}, 0\n br i1 %c${block}, label %b${edges[0]}, label %b${edges[1]}`,
    ][edges.length];
    return `b${block}:
  %h${block} = ${incoming('hash', '%seed')}
  %f${block} = ${incoming('fuel', FUEL)}
  %m${block} = mul i32 %h${block}, 1664525
  %hash${block} = add i32 %m${block}, ${block + 1013904223}
  %fuel${block} = sub i32 %f${block}, ${Number(loops)}
  %high${block} = lshr i32 %hash${block}, 20
  %pick${block} = urem i32 %high${block}, ${edges.length || 1}
  ${loops ? `%dry${block} = icmp eq i32 %fuel${block}, 0\n br i1 %dry${block}, label %out${block}, label %t${block}\nout${block}:\n ret i32 %hash${block}` : `br label %t${block}`}
t${block}:
  ${branch ?? `switch i32 %pick${block}, label %b${edges[0]} [ ${cases.join(' ')} ]`}`;
  });
  return `define spir_func i32 @${name}(i32 %seed) {\n${blocks.join('\n')}\n}`;
}

/** Work-item i stores each function's result for seed i. */
function kernelCalling(functions, width) {
  const calls = functions.map(
    (_, index) => `%r${index} = call spir_func i32 @g${index}(i32 %seed)
  %p${index} = getelementptr [${width} x i32], ptr addrspace(1) %out, i64 ${index}, i64 %id
  store i32 %r${index}, ptr addrspace(1) %p${index}`,
  );
  return `${HEADER}${functions.join('\n')}
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %seed = trunc i64 %id to i32
  ${calls.join('\n  ')}
  ret void
}`;
}

async function checkGraphs(graphs, note) {
  const width = 64;
  const ir = kernelCalling(
    graphs.map((graph, index) => functionOf(graph, `g${index}`)),
    width,
  );
  const [out] = await run(ir, [new Uint32Array(graphs.length * width)], { global: width });
  graphs.forEach((graph, index) => {
    const expected = Array.from({ length: width }, (_, seed) => walk(graph, seed));
    assert.deepEqual(out.slice(index * width, (index + 1) * width), expected, `${note}: ${JSON.stringify(graph)}`);
  });
}

test('divergent work-items take the same paths through random graphs as a direct walk', ON_VULKAN, async () => {
  for (let seed = 0; seed < 12; seed++) {
    const random = new Random(seed);
    await checkGraphs(
      Array.from({ length: 10 }, () => randomGraph(random, (seed % 3) * 0.15)),
      `seed ${seed}`,
    );
  }
});

test('a chain of early exits deeper than drivers nest still runs', ON_VULKAN, async () => {
  const chain = (length) =>
    Array.from({ length: length + 1 }, (_, block) => (block < length ? [block + 1, block + 1, block + 1, length] : []));
  await checkGraphs([chain(110)], 'chain');
  compileValid(kernelCalling([functionOf(chain(1200), 'g0')], 1));
});

test('loops nested past the limit are refused by name', () => {
  const depth = 300;
  const nest = Array.from({ length: 2 * depth + 2 }, (_, block) =>
    block <= depth ? [block + 1] : block <= 2 * depth ? [block + 1, 2 * depth + 1 - block] : [],
  );
  assert.throws(
    () => compile(kernelCalling([functionOf(nest, 'g0')], 1), { target: 'vulkan1.3' }),
    /nested deeper than the limit of 256/,
  );
});
