// What a host gives a module of Volute's for all its kernels: specialization constants, and buffers that launches share.
import type { GlobalVariable } from '../../../ir/module.ts';
import { unsupported } from '../../../ir/problem.ts';
import { AddressSpace } from '../../../ir/type.ts';
import { BuiltIn, Decoration, Op } from '../../../spirv/enums.generated.ts';
import { isIdUse } from '../../../spirv/module.ts';
import type { Id } from '../../../spirv/words.ts';
import { ATOMIC_LOCKS_BYTES, BUFFER_OFFSET_BITS, type KernelAbi, type Reflection } from '../../../target/reflection.ts';
import { type Lifter, remembered } from '../lifter.ts';
import { addProgramData, addVariable } from './program-data.ts';

/** Memory for each work-item is set aside for a group of this many, which is the most that Vulkan's devices take. */
const LARGEST_GROUP = [1024, 1, 1];
/** A kernel cannot ask for a local argument's size. Any size that is no smaller keeps the arguments apart. */
const LOCAL_ARGUMENT_BYTES = 2 ** 24;
export const PROGRAM_DATA_NUMBER = 1;

export function madeUpAddress({ pointerBits = 64 }: KernelAbi, number: number): bigint {
  return BigInt(number) << BigInt(BUFFER_OFFSET_BITS[pointerBits]);
}

export class Launch {
  readonly reflection: Reflection;
  /** By SpecId: the constants that a kernel can ask for. The ABI's others have one value. */
  readonly queries = new Map<number, readonly [BuiltIn, axis: number]>();
  /** By id: the constants that depend on the ABI's, and the SpecIds of those. */
  readonly dependents = new Map<Id, readonly number[]>();
  private readonly lifter: Lifter;
  private readonly buffers = new Map<string, GlobalVariable>();

  constructor(lifter: Lifter, reflection: Reflection) {
    this.lifter = lifter;
    this.reflection = reflection;
    this.findDependents();
    const query = (builtIn: BuiltIn, ids: readonly number[] = []): void => {
      for (const [axis, id] of ids.entries()) this.queries.set(id, [builtIn, axis]);
    };
    for (const { abi, arguments: list } of reflection.entryPoints) {
      query(BuiltIn.WorkgroupSize, abi?.workGroupSizeSpecIds);
      query(BuiltIn.EnqueuedWorkgroupSize, abi?.parts?.groupSize);
      query(BuiltIn.GlobalSize, abi?.parts?.globalSize);
      query(BuiltIn.NumWorkgroups, abi?.parts?.groups);
      for (const [axis, id] of abi?.workGroupSizeSpecIds.entries() ?? [])
        lifter.specValues.set(id, LARGEST_GROUP[axis]);
      for (const { sizeSpecId } of list)
        if (sizeSpecId !== undefined) lifter.specValues.set(sizeSpecId, LOCAL_ARGUMENT_BYTES);
    }
  }

  sharedBuffer(kind: 'program-data' | 'atomic-locks' | 'stray-flag', abi: KernelAbi): GlobalVariable {
    const { lifter } = this;
    const { types } = lifter.module;
    return remembered(this.buffers, kind, () => {
      if (kind === 'program-data') {
        const data = this.reflection.programData ?? unsupported('the module has no program data');
        const madeUp = [madeUpAddress(abi, PROGRAM_DATA_NUMBER), abi.pointerBits ?? 64] as const;
        return addProgramData(lifter, data, abi.version === 1 ? undefined : madeUp);
      }
      const type = types.array(types.i32, kind === 'atomic-locks' ? ATOMIC_LOCKS_BYTES / 4 : 1);
      return addVariable(lifter, kind.replace('-', '.'), AddressSpace.Global, type, 16);
    });
  }

  private findDependents(): void {
    const { spirv, annotations, options } = this.lifter;
    const programs = new Set(this.reflection.specConstants.map(({ id }) => id));
    for (const at of spirv.instructions) {
      const id = spirv.resultId(at);
      if (spirv.opcode(at) === Op.Function) break;
      if (!this.lifter.isSpecConstant(id)) continue;
      const specId = annotations.value(id, Decoration.SpecId);
      const ids = new Set(specId === undefined || programs.has(specId) ? [] : [specId]);
      this.lifter.at = at;
      if (ids.size > 0 && options.specConstants?.has(specId as number))
        unsupported(`spec constant ${specId} belongs to the kernel ABI, and cannot be given a value`);
      for (let position = spirv.firstOperand(at); position < spirv.end(at); position++) {
        const operand = isIdUse(spirv.kinds[position]) ? this.dependents.get(spirv.words[position]) : undefined;
        for (const inherited of operand ?? []) ids.add(inherited);
      }
      if (ids.size > 0) this.dependents.set(id, [...ids]);
    }
  }
}
