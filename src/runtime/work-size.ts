// Checks the sizes of a launch, and chooses a work-group size where none is given.
import { refuse } from '../support/diagnostic.ts';
import { type EntryPoint, shownName, type Triple } from '../target/reflection.ts';
import { describeValue } from './describe-value.ts';
import type { BoundArgument, GroupLimits, Launch } from './driver.ts';
import { bytesOf } from './scalars.ts';
import type { AnyLaunchOptions, Extent } from './types.ts';

const PREFERRED_INVOCATIONS = 256;
/** One row of a group with several dimensions: a warp, so that its accesses coalesce. */
const PREFERRED_ROW = 32;

function tripleOf(name: string, extent: Extent, minimum: number, absent: number = 1): Triple {
  const sizes = typeof extent === 'number' ? [extent] : extent;
  const valid = (size: number): boolean => Number.isSafeInteger(size) && size >= minimum;
  if (!Array.isArray(sizes) || sizes.length < 1 || sizes.length > 3 || !sizes.every(valid)) {
    refuse(`the ${name} must be one to three integers of at least ${minimum}, not ${describeValue(extent)}`);
  }
  return [sizes[0], sizes[1] ?? absent, sizes[2] ?? absent];
}

function checkLocalSize(entry: EntryPoint, local: Triple, global: Triple, limits: GroupLimits): void {
  const required = entry.workGroupSize;
  const fail = (reason: string): never => refuse(`the local size ${local} of kernel '${shownName(entry)}' ${reason}`);
  for (let axis = 0; axis < 3; axis++) {
    if (required && local[axis] !== required[axis]) fail(`is not the ${required} that it requires`);
    if (local[axis] > limits.size[axis]) fail(`is over the device's limit of ${limits.size}`);
    if (required && global[axis] % local[axis] !== 0) {
      fail(`does not divide the global size ${global}, and the kernel requires that size of every group`);
    }
  }
  if (local[0] * local[1] * local[2] > limits.invocations) {
    fail(`is over the limit of ${limits.invocations} work-items`);
  }
}

function globalOfGroups(entry: EntryPoint, groups: Extent, local: Triple | undefined): Triple {
  if (!local) refuse(`a launch of kernel '${shownName(entry)}' by its groups needs a local size`);
  const counts = tripleOf('number of groups', groups, 0);
  return tripleOf(
    'global size',
    counts.map((count, axis) => count * local[axis]),
    0,
  );
}

function rankOf(extent: Extent): number {
  return typeof extent === 'number' ? 1 : extent.length;
}

export function checkedLaunch(entry: EntryPoint, options: AnyLaunchOptions, limits: GroupLimits): Launch {
  const { global: items, groups } = options as { global?: Extent; groups?: Extent };
  if (items !== undefined && groups !== undefined) refuse("a launch takes 'global' or 'groups', not both");
  const extent = items ?? groups ?? refuse("a launch needs 'global' or 'groups'");
  const given = options.local === undefined ? entry.workGroupSize : tripleOf('local size', options.local, 1);
  const global = groups === undefined ? tripleOf('global size', extent, 0) : globalOfGroups(entry, groups, given);
  // An OpenCL driver that chose the size would not know of the kernel's own limit.
  const local = given ?? (entry.maxWorkGroupItems ? chooseLocalSize(global, limits) : undefined);
  if (local) checkLocalSize(entry, local, global, limits);
  const dimensions = Math.max(rankOf(extent), global.findLastIndex((size) => size > 1) + 1);
  if (local?.some((size, axis) => size > 1 && axis >= dimensions)) {
    refuse(`the local size ${local} of kernel '${shownName(entry)}' has more dimensions than the global size`);
  }
  const offset = tripleOf('global offset', options.offset ?? 0, 0, 0);
  if (offset.some((start, axis) => start > 0 && axis >= dimensions)) {
    refuse('the global offset has more dimensions than the global size');
  }
  return { dimensions, global, local, offset, pushConstants: options.pushConstants && bytesOf(options.pushConstants) };
}

export function checkLocalMemory(
  entry: EntryPoint,
  launch: Launch,
  args: readonly BoundArgument[],
  limits: GroupLimits,
): void {
  const { localBytes = 0, localBytesPerItem } = entry.abi ?? {};
  let bytes = localBytes;
  if (localBytesPerItem) {
    bytes += (launch.local ?? chooseLocalSize(launch.global, limits)).reduce(
      (product, size) => product * size,
      localBytesPerItem,
    );
  }
  for (let index = 0; index < entry.arguments.length; index++) {
    if (entry.arguments[index].kind === 'local') bytes += args[index] as number;
  }
  if (bytes > limits.localBytes) {
    refuse(
      `kernel '${shownName(entry)}' needs ${bytes} bytes of local memory, and the device has ${limits.localBytes}`,
    );
  }
}

function largestDivisor(size: number, limit: number): number {
  let divisor = Math.min(size || 1, Math.floor(limit));
  while (size % divisor !== 0) divisor--;
  return divisor;
}

function localSizeBy(fit: (size: number, limit: number) => number, global: Triple, limits: GroupLimits): Triple {
  const invocations = Math.min(PREFERRED_INVOCATIONS, limits.invocations);
  const row = Math.max(PREFERRED_ROW, invocations / (global[1] * global[2]));
  const x = fit(global[0], Math.min(row, invocations, limits.size[0]));
  const y = fit(global[1], Math.min(invocations / x, limits.size[1]));
  return [x, y, fit(global[2], Math.min(invocations / (x * y), limits.size[2]))];
}

/** It divides the global size. */
export function chooseLocalSize(global: Triple, limits: GroupLimits): Triple {
  return localSizeBy(largestDivisor, global, limits);
}

/** It may leave a short last group. */
export function fullLocalSize(global: Triple, limits: GroupLimits): Triple {
  return localSizeBy((size, limit) => Math.min(size, Math.floor(limit)), global, limits);
}
