// The passes that any shader target needs: Vulkan has no pointers, no kernel arguments and few of OpenCL's builtins.

import type { Instruction } from '../ir/instruction.ts';
import type { IrFunction, Module } from '../ir/module.ts';
import { CallingConvention, CORE_INSTRUCTIONS } from '../ir/opcode.ts';
import { unsupported } from '../ir/problem.ts';
import { forEachInstruction } from '../ir/rewrite.ts';
import { Legalizer } from '../passes/legalize/legalizer.ts';
import { legalityRules, withEveryInteger } from '../passes/legalize/rules.ts';
import * as narrowing from '../passes/optimize/narrow-integers.ts';
import { simplify } from '../passes/optimize/simplify.ts';
import { type FunctionStep, modulePass, type Pass } from '../pipeline/pass.ts';
import { Capability, Decoration } from '../spirv/enums.generated.ts';
import * as argumentBlock from './abi/argument-block.ts';
import * as descriptions from './abi/describe-arguments.ts';
import { ProgramVariables } from './abi/program-data.ts';
import * as builtins from './builtins/lower-builtins.ts';
import * as intrinsics from './builtins/shader-intrinsics.ts';
import * as synchronization from './builtins/synchronization.ts';
import { mathLowering } from './math/lower-math.ts';
import { doubleEmulation } from './math/soft-doubles.ts';
import * as binding from './memory/bind-buffers.ts';
import * as pointers from './memory/lower-pointers.ts';
import * as wideAtomics from './memory/wide-atomics.ts';
import { type Kernel, type ShaderModule, shaderModuleOf, TAKEN_SPEC_IDS } from './shader-module.ts';
import { convergeShaderBarriers, lowerShaderWarps } from './warps/index.ts';

/** A step that leaves all but kernels alone. */
export function forKernels(program: ShaderModule, step: (kernel: Kernel) => void): FunctionStep {
  return (fn) => {
    const kernel = program.kernelOf(fn);
    if (kernel) step(kernel);
  };
}

export function kernelPass(
  description: Pick<Pass, 'name' | 'requires' | 'guarantees'>,
  step: (program: ShaderModule, kernel: Kernel) => void,
): Pass {
  return {
    ...description,
    start(compilation) {
      const program = shaderModuleOf(compilation);
      return forKernels(program, (kernel) => step(program, kernel));
    },
  };
}

function isComputeShader({ attributes }: IrFunction): boolean {
  return attributes.get('hlsl.shader') === 'compute';
}

export const findShaderKernels: Pass = {
  name: 'find-shader-kernels',
  requires: ['import-builtins', 'narrow-generic-pointers'],
  guarantees: "The module has a kernel, and HLSL's compute shaders count as kernels.",
  isGate: true,
  needsWholeModule: ({ module }) => module.functions.some(isComputeShader),
  start({ module }): undefined {
    for (const fn of module.functions.filter(isComputeShader)) fn.callingConvention = CallingConvention.SpirKernel;
    if (!module.definitions.some((fn) => fn.isKernel)) {
      unsupported('the module has no kernel or compute shader, and only OpenCL has libraries');
    }
  },
};

function specIdsIn(module: Module): number[] {
  const ids = new Set<number>();
  const note = ({ decorations }: Instruction): void => {
    const [id] = decorations?.find(({ decoration }) => decoration === Decoration.SpecId)?.operands ?? [];
    if (typeof id === 'number') ids.add(id);
  };
  for (const fn of module.definitions) forEachInstruction(fn, note, CORE_INSTRUCTIONS);
  return [...ids];
}

export const reserveSpecIds = modulePass({
  name: 'reserve-spec-ids',
  requires: ['find-shader-kernels'],
  guarantees: "The ids of the program's specialization constants are known, so that the kernel ABI can take others.",
  applies: ({ module }) => module.functions.some(({ name }) => name.includes('SpecConstant')),
  run: ({ module }) => void TAKEN_SPEC_IDS.set(module, specIdsIn(module)),
});

export const localizePrivateVariables: Pass = {
  name: 'localize-private-variables',
  requires: ['reserve-spec-ids', 'inline'],
  guarantees: 'A variable of which each work-item has its own copy is an alloca.',
  start(compilation) {
    const program = shaderModuleOf(compilation);
    const variables = new ProgramVariables(program);
    return forKernels(program, (kernel) => variables.localizePrivate(kernel));
  },
};

export const lowerShaderIntrinsics: Pass = {
  name: 'lower-shader-intrinsics',
  requires: ['localize-private-variables', 'promote-allocas', 'simplify'],
  guarantees: 'The llvm.spv.* intrinsics are canonical instructions, and resources are bound variables.',
  start(compilation) {
    if (!intrinsics.hasShaderIntrinsics(compilation.module)) return undefined;
    const program = shaderModuleOf(compilation);
    return forKernels(program, (kernel) => intrinsics.lowerShaderIntrinsics(program, kernel));
  },
};

export const describeArguments = kernelPass(
  {
    name: 'describe-arguments',
    requires: ['reserve-spec-ids', 'inline'],
    guarantees: 'Each kernel has the reflection of its arguments, without their offsets.',
  },
  descriptions.describeArguments,
);

export const lowerWarps = kernelPass(
  {
    name: 'lower-warps',
    requires: ['require-warp-size', 'describe-arguments', 'lower-intrinsics'],
    guarantees: 'No warp operation is left, and a kernel requires only a sub-group size that the device can give.',
  },
  lowerShaderWarps,
);

export const convergeBarriers = kernelPass(
  {
    name: 'converge-barriers',
    requires: ['lower-warps'],
    guarantees: 'Where the target needs it, all the work-items of a group come to each barrier together.',
  },
  convergeShaderBarriers,
);

export const lowerBuiltins = kernelPass(
  {
    name: 'lower-builtins',
    requires: ['converge-barriers'],
    guarantees: "Work-item functions, images, printf and group functions are in a shader's terms.",
  },
  builtins.lowerBuiltins,
);

export const lowerMath: Pass = {
  name: 'lower-math',
  requires: ['lower-builtins'],
  guarantees: "OpenCL's math is GLSL's instructions, and calls of the math library, at OpenCL's accuracy.",
  start: ({ module, environment }) => mathLowering(module, environment),
};

export const placeVariables: Pass = {
  name: 'place-variables',
  requires: ['lower-math', 'expand-constant-expressions'],
  guarantees: 'Global and constant variables lie in one buffer that the host fills, but for small tables.',
  start(compilation) {
    const program = shaderModuleOf(compilation);
    const variables = new ProgramVariables(program);
    return { step: forKernels(program, (kernel) => variables.place(kernel)), finish: () => variables.finish() };
  },
};

export const splitWideAtomics = kernelPass(
  {
    name: 'split-wide-atomics',
    requires: ['place-variables'],
    guarantees: 'Where the target lacks 64-bit atomics, 32-bit ones stand for them.',
  },
  wideAtomics.splitWideAtomics,
);

export const bindBuffers = kernelPass(
  {
    name: 'bind-buffers',
    requires: ['split-wide-atomics'],
    guarantees: 'With the binding address model, each access to a buffer goes through a variable with a binding.',
  },
  binding.bindBuffers,
);

export const lowerArguments = kernelPass(
  {
    name: 'lower-arguments',
    requires: ['bind-buffers'],
    guarantees: 'Kernels have no parameters: they load each from the argument block.',
  },
  argumentBlock.lowerArguments,
);

export const emulateDoubles: Pass = {
  name: 'emulate-doubles',
  requires: ['lower-arguments'],
  guarantees: 'Where the target lacks doubles, arithmetic on them is calls of integer routines.',
  start: ({ module, environment }) => doubleEmulation(module, environment),
};

export const narrowIntegers: Pass = {
  name: 'narrow-integers',
  requires: [],
  isRepeatable: true,
  guarantees: 'Where the target lacks 64-bit integers, those whose values fit are compared and divided as words.',
  start: ({ module, environment }) =>
    environment.allowsCapability(Capability.Int64) ? undefined : (fn) => narrowing.narrowIntegers(module, fn),
};

export const legalizeIntegers: Pass = {
  name: 'legalize-integers',
  requires: ['lower-pointers', 'remove-dead-code'],
  guarantees: 'Every integer has a width that the target has.',
  start({ module, environment }) {
    const rules = legalityRules(environment);
    if (rules.integerWidths.length === withEveryInteger(rules).integerWidths.length) return undefined;
    const legalizer = new Legalizer(module, rules);
    return (fn) => {
      legalizer.legalizeTypes(fn);
      // Most upper words turn out to be constant or unused.
      simplify(module, fn);
    };
  },
};

export const lowerPointers: Pass = {
  name: 'lower-pointers',
  requires: ['lower-arguments', 'legalize-types'],
  guarantees: 'A pointer exists only just before its access. Anywhere else it is an address or an offset.',
  start(compilation) {
    const program = shaderModuleOf(compilation);
    return (fn) => pointers.lowerPointers(program, fn);
  },
};

export const adaptSynchronization = kernelPass(
  {
    name: 'adapt-synchronization',
    requires: ['lower-pointers'],
    guarantees: "Scopes and memory semantics are those that Vulkan's memory model has.",
  },
  synchronization.adaptSynchronization,
);
