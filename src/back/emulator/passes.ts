// The emulator's own passes, by name. index.ts has their order.
import type { IrFunction, Module } from '../../ir/module.ts';
import { Flag, Opcode, opcodeSet } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { intrinsicLowering } from '../../passes/intrinsics/index.ts';
import { removeUnusedGlobals } from '../../passes/optimize/unused-globals.ts';
import { modulePass, type Pass } from '../../pipeline/pass.ts';
import { isHostVariable } from '../../shader/abi/host-variables.ts';
import { mathLowering } from '../../shader/math/lower-math.ts';
import * as accesses from './checks/accesses.ts';
import * as preparation from './checks/prepare.ts';
import * as subscripts from './checks/subscripts.ts';
import * as uninitialized from './checks/uninitialized.ts';
import { plainEnvironment } from './environment.ts';
import { isLibraryFunction } from './host-calls.ts';
import * as parameters from './lower/arguments.ts';
import * as atomics from './lower/atomics.ts';
import * as builtins from './lower/builtins.ts';
import * as inlining from './lower/inlining.ts';
import * as loops from './lower/loops.ts';
import * as primitives from './lower/primitives.ts';
import * as specConstants from './lower/spec-constants.ts';
import * as stack from './lower/stack.ts';
import * as variables from './variables.ts';

type Step = (module: Module, fn: IrFunction) => void;

function functionPass(name: string, requires: string[], guarantees: string, step: Step): Pass {
  return {
    name,
    requires,
    guarantees,
    start:
      ({ module }) =>
      (fn) =>
        step(module, fn),
  };
}

/** A pass that leaves the math library alone. */
function programPass(name: string, requires: string[], guarantees: string, step: Step): Pass {
  return functionPass(name, requires, guarantees, (module, fn) => isLibraryFunction(fn) || step(module, fn));
}

function wholeModulePass(name: string, requires: string[], guarantees: string, run: (module: Module) => void): Pass {
  return modulePass({ name, requires, guarantees, applies: () => true, run: ({ module }) => run(module) });
}

export const noteConstantMemory: Pass = {
  name: 'note-constant-memory',
  requires: [],
  guarantees: "CUDA's constant variables are marked, since importing makes them global.",
  start: ({ module }) => void variables.noteConstantMemory(module),
};

export const boundWaitingRecursion = wholeModulePass(
  'bound-recursion',
  ['lower-function-pointers', 'import-builtins'],
  'Functions that call one another and wait for other work-items are one loop with a stack of its own.',
  inlining.boundWaitingRecursion,
);

export const removeUnreached: Pass = {
  ...wholeModulePass(
    'remove-unreached',
    ['resolve-aliases'],
    'Every function and variable is one that a kernel or the host can reach.',
    (module) =>
      removeUnusedGlobals(module, (global) =>
        global.kind === 'function' ? global.isKernel : global.kind === 'variable' && isHostVariable(global),
      ),
  ),
  isRepeatable: true,
};

export function specializeConstants(values: specConstants.SpecValues): Pass {
  return wholeModulePass(
    'specialize-constants',
    ['import-builtins'],
    'Specialization constants are plain ones.',
    (module) => specConstants.specializeConstants(module, values),
  );
}

export const markUninitialized = functionPass(
  'mark-uninitialized',
  ['import-builtins'],
  'Each private variable starts with a value that stands for none.',
  preparation.markUninitialized,
);

export const checkFaults = functionPass(
  'check-faults',
  ['import-builtins'],
  'The host hears of traps, of unreachable code and of divisions by zero.',
  preparation.checkFaults,
);

export const checkSubscripts = functionPass(
  'check-subscripts',
  ['import-builtins'],
  'In unoptimized code, the host hears of an index that leaves a row or the array of a member.',
  subscripts.checkSubscripts,
);

export const holdLoads = functionPass(
  'hold-loads',
  ['import-builtins'],
  'No load that could be out of bounds is dead code.',
  preparation.holdLoads,
);

export const inlineCalls = wholeModulePass(
  'inline',
  ['wrap-called-kernels', 'lower-function-pointers', 'expand-constant-expressions'],
  'The only calls left are those of recursive functions, and of very large ones that never wait.',
  inlining.inlineCalls,
);

export const lowerArguments = functionPass(
  'lower-arguments',
  ['inline', 'import-requirements'],
  'Kernels have their reflection and no parameters, and what is passed by value is copied.',
  parameters.lowerArguments,
);

export function lowerAtomics(checks: boolean): Pass {
  return functionPass('lower-atomics', ['inline'], 'Atomic operations are volatile loads and stores.', (module, fn) =>
    atomics.lowerAtomics(module, fn, checks),
  );
}

export const lowerIntrinsics: Pass = {
  name: 'lower-intrinsics',
  requires: ['lower-atomics'],
  guarantees: "LLVM's intrinsics are plain IR and canonical instructions, of any type.",
  start: ({ module }) => intrinsicLowering(module, plainEnvironment()),
};

export const lowerBuiltins = functionPass(
  'lower-builtins',
  ['lower-intrinsics', 'lower-arguments', 'specialize-constants'],
  "Work-item functions, collective operations, images and printf are in the machine's terms.",
  builtins.lowerBuiltins,
);

export const moveToStack = functionPass(
  'move-to-stack',
  ['lower-builtins'],
  'Only kernels have allocas, each of a fixed size.',
  stack.moveToStack,
);

export function prepareLoops(checks: boolean): Pass {
  const guarantees = 'Loops count their steps, keep lanes in one round, and let others run while they poll.';
  return functionPass('prepare-loops', ['move-to-stack'], guarantees, (module, fn) =>
    loops.prepareLoops(module, fn, checks),
  );
}

const FLOAT_DIVISIONS = opcodeSet(Opcode.FDiv);

export const lowerMath: Pass = {
  name: 'lower-math',
  requires: ['prepare-loops'],
  guarantees: "OpenCL's math is GLSL's instructions, and calls of the math library.",
  start({ module }) {
    const lower = mathLowering(module, plainEnvironment());
    return (fn) => {
      // The flag spares them the care that a GPU's division needs. WebAssembly's is exact.
      forEachInstruction(fn, (division) => Object.assign(division, { flags: Flag.AllowReciprocal }), FLOAT_DIVISIONS);
      lower(fn);
    };
  },
};

export const lowerPrimitives = functionPass(
  'lower-primitives',
  ['lower-math'],
  'The only builtins left are those that WebAssembly has.',
  primitives.lowerPrimitives,
);

export const releaseLoads = functionPass(
  'release-loads',
  ['hold-loads', 'lower-primitives'],
  'Nothing holds loads any more.',
  preparation.releaseLoads,
);

export const guardDivisions = functionPass(
  'guard-divisions',
  ['lower-primitives', 'release-loads', 'legalize-types'],
  'No integer division stops WebAssembly.',
  primitives.guardDivisions,
);

export const checkAccesses = programPass(
  'check-accesses',
  ['guard-divisions'],
  'The host checks each load and store, and the program never sees the tag of a pointer.',
  accesses.checkAccesses,
);

export const trackUninitialized = programPass(
  'track-uninitialized',
  ['mark-uninitialized', 'check-accesses'],
  'The host hears of each uninitialized value that decides a branch, an address or a store to a buffer.',
  uninitialized.trackUninitialized,
);
