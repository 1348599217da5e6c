// Lets a spin lock make progress where lanes run in step. There, the lane that wins `while (!tryLock());` waits at the
// loop's end for the losers, who wait for it. Programmers know to put the critical section inside the loop, and clang
// moves it out again. This puts it back: losers and winner come to one block, from which the losers start over.
//
//   do { won = tryLock(); if (won) { …; unlock(); } } while (!won);

import { executionScopeOf } from '../../analysis/convergence.ts';
import { LoopNest } from '../../analysis/loop-nest.ts';
import {
  addressWrittenBy,
  findSpinLoops,
  isLockAttempt,
  type SpinLoop,
  signalsOthers,
} from '../../analysis/spin-loops.ts';
import { readBuiltIn } from '../../front/import/work-items.ts';
import { baseOf } from '../../ir/address.ts';
import { Builder } from '../../ir/builder.ts';
import { FlowGraph, orderBlocks, phisOf } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { Unsupported } from '../../ir/problem.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import type { Pass } from '../../pipeline/pass.ts';
import { BuiltIn } from '../../spirv/enums.generated.ts';
import { carryValues, type Stop } from './carry-values.ts';
import { Registers } from './registers.ts';

/** Each lock has the loops around it looked at again, which takes far more than linear time in their depth. */
const DEEPEST_LOOP = 16;

const WARNING =
  'this loop waits for a lock whose release was not found, so it may never end on a device whose lanes run in step; ' +
  'let one lane of each sub-group take the lock, or release it through the same pointer';

/** The first instruction that matches on each way on from the loop, within one round of the loops around it. */
function firstAfter(
  { blocks }: IrFunction,
  nest: LoopNest,
  { loop }: SpinLoop,
  matches: (instruction: Instruction) => boolean,
): Instruction[] {
  const roundEnds = nest.around(loop.entries[0]).flatMap(({ entries }) => entries);
  const reached = new Set(loop.exits);
  const found: Instruction[] = [];
  for (const id of reached) {
    if (roundEnds.includes(id)) continue;
    const first = blocks[id].instructions.find(matches);
    if (first) found.push(first);
    else for (const next of blocks[id].successors) reached.add(next.id);
  }
  return found;
}

function isShared(instruction: Instruction): boolean {
  return executionScopeOf(instruction) !== undefined;
}

/** Tests for a write of the lock: a sure one, and a likely one. */
function releaseTests({ poll }: SpinLoop): ((instruction: Instruction) => boolean)[] {
  return [(pointer: Value): Value => pointer, baseOf].map((identify) => (instruction) => {
    const address = instruction === poll ? undefined : addressWrittenBy(instruction);
    return address !== undefined && identify(address) === identify(poll.operands[0]);
  });
}

/**
 * The releases that follow the loop; none if it holds its own, which a driver must then be kept from moving out.
 * A lock that is held across a barrier or a warp operation is held by one lane on behalf of the others.
 */
function releasesOf(fn: IrFunction, nest: LoopNest, spin: SpinLoop): Instruction[] | 'shared' | 'unknown' {
  const body = nest.blocksOf(spin.loop).flatMap((id) => fn.blocks[id].instructions);
  if (body.some(isShared)) return 'shared';
  for (const releases of releaseTests(spin)) {
    if (body.some(releases)) return [];
    const found = firstAfter(fn, nest, spin, (instruction) => isShared(instruction) || releases(instruction));
    if (found.length > 0) return found.some(releases) ? found.filter(releases) : 'shared';
  }
  return 'unknown';
}

function stopBehind(builder: Builder, release: Instruction): Stop {
  builder.append(release);
  const stop = { before: builder.block, after: new Block() };
  builder.branch(stop.after);
  builder.enter(stop.after);
  return stop;
}

function stopOnEdge(builder: Builder, from: Block, to: Block): Stop {
  const stop = { before: new Block(), after: new Block() };
  from.terminator.targets = from.successors.map((target) => (target === to ? stop.before : target));
  for (const phi of phisOf(to)) phi.targets = phi.targets.map((source) => (source === from ? stop.after : source));
  builder.enter(stop.before);
  builder.branch(stop.after);
  builder.enter(stop.after);
  builder.branch(to);
  return stop;
}

/** A zero that a driver cannot see to be one. With a plain choice it would do as clang did. */
function hiddenZero(builder: Builder): Value {
  const [id, count] = [BuiltIn.WorkgroupId, BuiltIn.NumWorkgroups].map((builtIn) =>
    builder.extract(readBuiltIn(builder, builtIn), 0),
  );
  return builder.resize(builder.compare(Predicate.Ugt, id, count), builder.types.i32);
}

function extendLoop(
  module: Module,
  fn: IrFunction,
  nest: LoopNest,
  { loop }: SpinLoop,
  releases: readonly Instruction[],
): void {
  const ends = releases.length > 0 ? loop.entries : [...loop.entries, ...loop.exits];
  const edges = nest
    .blocksOf(loop)
    .map((id) => fn.blocks[id])
    .flatMap((from) => [...new Set(from.successors)].filter(({ id }) => ends.includes(id)).map((to) => [from, to]));
  const builder = new Builder(module, fn);
  const stops = edges.map(([from, to]) => stopOnEdge(builder, from, to));
  rewriteFunction(module, fn, (instruction, at) => {
    if (!releases.includes(instruction)) return undefined;
    stops.push(stopBehind(at, instruction));
    return null;
  });
  const registers = new Registers(module);
  carryValues(builder, stops, registers);
  const hub = new Block();
  for (const { before } of stops) before.terminator.targets = [hub];
  builder.enter(hub);
  const numbers = stops.map((_, index) => module.constants.i32(index));
  const way = builder.phi(
    module.types.i32,
    numbers,
    stops.map(({ before }) => before),
  );
  const choice = builder.emit(Opcode.Switch, module.types.void, [
    builder.xor(way, hiddenZero(builder)),
    ...numbers.slice(1),
  ]);
  choice.targets = stops.map(({ after }) => after);
  orderBlocks(fn);
  registers.promote(fn);
}

/** Undefined if no loop can wait for a lock, or if they are nested too deep to look into, which OpenCL allows. */
function loopsToSearch(fn: IrFunction): LoopNest | undefined {
  if (fn.blocks.length < 2 || !signalsOthers(fn)) return undefined;
  try {
    const nest = new LoopNest(new FlowGraph(fn).successors);
    return fn.blocks.some(({ id }) => nest.around(id)?.length > DEEPEST_LOOP) ? undefined : nest;
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}

/** Says whether it has changed the function. `seen` has the polls that have had their turn. */
function extendNextLock(module: Module, fn: IrFunction, nest: LoopNest, seen: Set<Instruction>): boolean {
  const spins = findSpinLoops(fn, nest);
  const innermost = spins.filter((each) => spins.find(({ poll }) => poll === each.poll) === each);
  // The last lock first, since it may lie in the critical section of one before it.
  for (const spin of innermost.reverse()) {
    const { loop, poll, isOnOneAddress } = spin;
    if (!isOnOneAddress || loop.entries.length !== 1 || seen.has(poll)) continue;
    seen.add(poll);
    const releases = releasesOf(fn, nest, spin);
    if (typeof releases === 'object') {
      extendLoop(module, fn, nest, spin, releases);
      return true;
    }
    // A function that is left over from inlining may well be the one half of a lock.
    const holdsWholeLocks = fn.isKernel || fn.isModuleLocal || fn.attributes.has('noinline');
    if (releases === 'unknown' && isLockAttempt(poll) && holdsWholeLocks)
      module.warnings.push({ message: WARNING, global: fn, instruction: poll });
  }
  return false;
}

function extendLocksIn(module: Module, fn: IrFunction): void {
  const seen = new Set<Instruction>();
  let nest = loopsToSearch(fn);
  while (nest && extendNextLock(module, fn, nest, seen)) nest = loopsToSearch(fn);
}

export const extendSpinLocks: Pass = {
  name: 'extend-spin-locks',
  requires: ['lower-intrinsics'],
  guarantees: 'A loop that waits for a lock holds its critical section, or has a warning.',
  start:
    ({ module }) =>
    (fn) =>
      extendLocksIn(module, fn),
};
