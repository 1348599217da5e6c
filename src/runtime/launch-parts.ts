// Cuts a launch into dispatches, each of which has groups of one size and no more of them than a device allows.
import { refuse } from '../support/diagnostic.ts';
import type { EntryPoint, PartConstant, Triple } from '../target/reflection.ts';
import type { GroupLimits, Launch } from './driver.ts';
import { chooseLocalSize, fullLocalSize } from './work-size.ts';

/** One dispatch. Its `offset` is that of its own first work-item. */
export interface LaunchPart extends Launch {
  readonly local: Triple;
  readonly groups: Triple;
  /** What the kernel must be told of the whole launch; absent if this is all of it. */
  readonly whole?: Readonly<Record<PartConstant, Triple>>;
}

/** A run of groups along one axis. */
interface Span {
  readonly first: number;
  readonly count: number;
  readonly size: number;
}

/** Global ids and sizes have 32 bits in a shader. */
const ID_LIMIT = 2 ** 32;
/** So many groups that are this small waste a GPU, which is worth a second pipeline for a short last group. */
const WASTEFUL = { groups: 4096, invocations: 32 };

function triple(at: (axis: number) => number): Triple {
  return [at(0), at(1), at(2)];
}

function volumeOf([x, y, z]: Triple): number {
  return x * y * z;
}

/** A kernel that asks for its group's size may count on all groups having it, unless the host says otherwise. */
function usualLocalSize({ name, abi }: EntryPoint, global: Triple, limits: GroupLimits): Triple {
  if (!abi) refuse(`shader '${name}' does not show its local size, so it must be given`);
  const dividing = chooseLocalSize(global, limits);
  const invocations = volumeOf(dividing);
  const isWasteful = invocations < WASTEFUL.invocations && volumeOf(global) / invocations > WASTEFUL.groups;
  return isWasteful && abi.parts?.readsGroupSize === false ? fullLocalSize(global, limits) : dividing;
}

function spansOf(items: number, size: number, mostGroups: number): Span[] {
  const full = Math.floor(items / size);
  const spans: Span[] = [];
  for (let first = 0; first < full; first += mostGroups)
    spans.push({ first, count: Math.min(mostGroups, full - first), size });
  return items % size === 0 ? spans : [...spans, { first: full, count: 1, size: items % size }];
}

export function launchParts(entry: EntryPoint, launch: Launch, limits: GroupLimits, mostGroups: Triple): LaunchPart[] {
  const { name, abi } = entry;
  const { global, offset } = launch;
  if (global.some((size, axis) => Math.max(offset[axis], 1) + size > ID_LIMIT)) {
    refuse('on Vulkan and WebGPU a global id must be below 2^32');
  }
  const local = launch.local ?? usualLocalSize(entry, global, limits);
  const groups = triple((axis) => Math.ceil(global[axis] / local[axis]));
  const divides = global.every((size, axis) => size % local[axis] === 0);
  if (divides && groups.every((count, axis) => count <= mostGroups[axis])) return [{ ...launch, local, groups }];
  if (!abi?.parts) {
    const fault = divides
      ? `the global size ${global} in groups of ${local} is over the device's limit of ${mostGroups} groups`
      : `the local size ${local} does not divide the global size ${global}`;
    refuse(`${fault}; ${abi ? `compile kernel '${name}' again to run it so` : 'a shader cannot be run so'}`);
  }
  const [xs, ys, zs] = global.map((size, axis) => spansOf(size, local[axis], mostGroups[axis]));
  const boxes = zs.flatMap((z) => ys.flatMap((y) => xs.map((x) => [x, y, z])));
  return boxes.map((spans) => ({
    ...launch,
    local: triple((axis) => spans[axis].size),
    groups: triple((axis) => spans[axis].count),
    offset: triple((axis) => offset[axis] + spans[axis].first * local[axis]),
    whole: { firstGroup: triple((axis) => spans[axis].first), groups, globalSize: global, groupSize: local },
  }));
}
