// A kernel of Volute's gets its own arguments back, and does the host's work itself: see docs/vulkan-abi.md.
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { AddressSpace, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { BuiltIn, Decoration, Dim, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import type { EntryPoint, ImplicitArgument, KernelAbi, KernelArgument } from '../../../target/reflection.ts';
import type { Lifter } from '../lifter.ts';
import type { ShaderBody } from './body.ts';
import { readBuiltIn } from './calls.ts';
import { pointeeOf } from './descriptors.ts';
import { imageFormat } from './images.ts';
import {
  allocateHere,
  BLOCK_ALIGN,
  type JoinedArray,
  type KernelInterface,
  type Parameter,
  sourceTypeOf,
} from './interface.ts';
import { type Launch, madeUpAddress, PROGRAM_DATA_NUMBER } from './launch.ts';
import { addVariable } from './program-data.ts';
import { imageType } from './types.ts';
import { storageOf, type Usage } from './usage.ts';

const DIMENSIONS = { '1d': Dim.Dim1D, '2d': Dim.Dim2D, '3d': Dim.Dim3D, buffer: Dim.Buffer };
const ACCESSES = ['read', 'write', 'read-write'];
/** A binding holds less than this many bytes. */
const BINDING_BYTES = 2 ** 31;

function valueParameter(
  { module: { types } }: Lifter,
  { name, type = '', size = 0, struct }: KernelArgument,
): Parameter {
  const sourceType = sourceTypeOf(type);
  if (sourceType) {
    const [bits, lanes] = type.slice(1).split('x').map(Number);
    const scalar = type[0] === 'f' ? (bits === 16 ? types.f16 : bits === 32 ? types.f32 : types.f64) : types.int(bits);
    return { name, sourceType, type: lanes ? types.vector(scalar, lanes) : scalar };
  }
  const unit = Math.min(struct?.alignment ?? 8, size & -size, 8) || 1;
  const byValue = types.struct([types.array(types.int(8 * unit), size / unit)]);
  return {
    name,
    sourceType: `struct ${struct?.name ?? ''}`,
    type: types.pointer(AddressSpace.Private),
    byValue,
    struct,
  };
}

/** `image` is the type that the kernel's code has for it. */
function parameterFor(lifter: Lifter, argument: KernelArgument, image: Type | undefined): Parameter {
  const { types } = lifter.module;
  const { name, kind, type, typeIsHint, struct } = argument;
  if (argument.image) {
    const { dimension, arrayed, access } = argument.image;
    return { name, type: image ?? imageType(lifter, DIMENSIONS[dimension], Number(arrayed), ACCESSES.indexOf(access)) };
  }
  if (kind === 'value') return valueParameter(lifter, argument);
  // The code reads the sampler's flags, which a kernel cannot ask a sampler for.
  if (kind === 'sampler') return { name, type: types.i32, sourceType: 'uint' };
  const pointee = struct ? `struct ${struct.name}` : (!typeIsHint && sourceTypeOf(type)) || 'void';
  const space = kind === 'local' ? AddressSpace.Local : AddressSpace.Global;
  return { name, type: types.pointer(space), sourceType: `${pointee}*`, struct };
}

/** A buffer that the block has an address of. */
interface Buffer {
  readonly pointer: Value;
  readonly offset: number;
  readonly binding?: number;
  readonly argument?: number;
  readonly isProgramData?: boolean;
}

export class KernelAbiInterface implements KernelInterface {
  readonly parameters: Parameter[];
  private readonly lifter: Lifter;
  private readonly launch: Launch;
  private readonly arguments: readonly KernelArgument[];
  private readonly abi: KernelAbi;

  constructor(lifter: Lifter, launch: Launch, entry: EntryPoint, abi: KernelAbi, { variables }: Usage) {
    this.lifter = lifter;
    this.launch = launch;
    this.arguments = entry.arguments;
    this.abi = abi;
    this.parameters = entry.arguments.map((argument) => {
      const image = argument.image && [...variables].find((variable) => this.bindingOf(variable) === argument.binding);
      return parameterFor(lifter, argument, image ? lifter.type(pointeeOf(lifter, image)) : undefined);
    });
    if (abi.implicit.some(({ kind }) => kind === 'printf-buffer')) {
      const type = lifter.module.types.pointer(AddressSpace.Global);
      this.parameters.push({ name: 'printf.buffer', type, sourceType: 'uint*' });
    }
  }

  valueOf(step: ShaderBody, variable: Id): Value {
    const { builder } = step;
    const binding = this.bindingOf(variable);
    if (binding !== undefined && binding !== this.abi.blockBinding) {
      const image = this.arguments.findIndex((argument) => argument.image && argument.binding === binding);
      return builder.fn.arguments[image] ?? unsupported('this variable is used in a way that Volute does not write');
    }
    const block = this.fillBlock(step);
    if (this.abi.blockPassing !== 'address') return block;
    const constants = allocateHere(builder, builder.types.i64);
    builder.store(this.addressOf(step, block), constants);
    return constants;
  }

  joinedArray(step: ShaderBody, variable: Id): JoinedArray | undefined {
    const storage = storageOf(this.lifter.spirv, variable);
    if (storage === StorageClass.StorageBuffer) return this.boundBuffers(step, variable);
    return storage === StorageClass.Workgroup ? this.localMemory(step, variable) : undefined;
  }

  private bindingOf(variable: Id): number | undefined {
    return this.lifter.annotations.value(variable, Decoration.Binding);
  }

  private buffers({ builder: { fn } }: ShaderBody): Buffer[] {
    const given = this.arguments.flatMap(({ kind, offset = 0, binding }, argument) =>
      kind === 'buffer' ? { pointer: fn.arguments[argument], offset, binding, argument } : [],
    );
    const implicit = this.abi.implicit.flatMap(({ kind, offset, binding }): Buffer | [] => {
      if (kind === 'printf-buffer') return { pointer: fn.arguments[this.arguments.length], offset, binding };
      if (kind !== 'program-data' && kind !== 'atomic-locks' && kind !== 'stray-flag') return [];
      return {
        pointer: this.launch.sharedBuffer(kind, this.abi),
        offset,
        binding,
        isProgramData: kind === 'program-data',
      };
    });
    return [...given, ...implicit];
  }

  /** The buffers that share a binding divide its bytes evenly. */
  private startOf(argument: number | undefined): number {
    const { binding } = this.arguments[argument ?? -1] ?? {};
    const sharers = this.arguments.filter((each) => each.binding === binding);
    const share = BINDING_BYTES / 2 ** Math.ceil(Math.log2(sharers.length));
    return argument === undefined ? 0 : share * sharers.indexOf(this.arguments[argument]);
  }

  private boundBuffers(step: ShaderBody, variable: Id): JoinedArray {
    const { module } = this.lifter;
    const block = this.lifter.type(pointeeOf(this.lifter, variable));
    const array = block.kind === 'struct' ? block.members[0] : undefined;
    const sharers = this.buffers(step).filter(({ binding }) => binding === this.bindingOf(variable));
    if (array?.kind !== 'array' || sharers.length === 0) unsupported('the reflection does not describe this buffer');
    const startOf = ({ argument }: Buffer): Value =>
      module.constants.i32(this.startOf(argument) / module.layout.sizeOf(array.element));
    return {
      element: array.element,
      indexAt: 2,
      pieces: sharers.map((each) => ({ start: startOf(each), pointer: each.pointer })),
    };
  }

  /** Its length is a sum: a constant, and then a term for each local argument or for memory that each work-item has. */
  private localMemory(step: ShaderBody, variable: Id): JoinedArray {
    const { lifter, launch } = this;
    const { spirv, module } = lifter;
    const [elementId, length] = spirv.operands(spirv.definition(pointeeOf(lifter, variable)));
    const element = lifter.type(elementId);
    const ownMemory = (count: Id): Value => {
      const type = module.types.array(element, lifter.integer(count));
      return addVariable(
        lifter,
        lifter.nameOf(variable) || 'local',
        AddressSpace.Local,
        type,
        module.layout.alignOf(element),
      );
    };
    const pieces: { start: Value; pointer: Value }[] = [];
    let sum = length;
    while (launch.dependents.has(sum)) {
      const [op, before, term] = spirv.operands(spirv.definition(sum));
      if (op !== Op.IAdd || spirv.definition(before) >= spirv.definition(sum))
        unsupported('Volute does not write such a length');
      const argument = this.arguments.findIndex(({ sizeSpecId = -1 }) =>
        launch.dependents.get(term)?.includes(sizeSpecId),
      );
      pieces.unshift({ start: step.valueOf(before), pointer: step.builder.fn.arguments[argument] ?? ownMemory(term) });
      sum = before;
    }
    if (lifter.integer(sum) > 0) pieces.unshift({ start: module.constants.i32(0), pointer: ownMemory(sum) });
    return { element, indexAt: 1, pieces };
  }

  private addressOf({ builder }: ShaderBody, pointer: Value): Value {
    const { types } = builder;
    const isGeneric = this.abi.blockPassing === 'address';
    const cast = isGeneric ? builder.cast(Opcode.AddrSpaceCast, pointer, types.pointer(AddressSpace.Generic)) : pointer;
    return builder.cast(Opcode.PtrToInt, cast, types.i64);
  }

  private madeUpAddressOf({ builder }: ShaderBody, { pointer, isProgramData }: Buffer, index: number): Value {
    const number = isProgramData ? PROGRAM_DATA_NUMBER : PROGRAM_DATA_NUMBER + 1 + index;
    const address = builder.constants.int(
      builder.types.int(this.abi.pointerBits ?? 64),
      madeUpAddress(this.abi, number),
    );
    if (pointer.kind !== 'argument') return address;
    return builder.select(builder.compare(Predicate.Ne, pointer, builder.constants.zero(pointer.type)), address, 0);
  }

  private implicitWords(step: ShaderBody, { kind, argument }: ImplicitArgument): Value[] {
    if (kind === 'global-offset') return [0, 1, 2].map((axis) => readBuiltIn(step, BuiltIn.GlobalOffset, axis));
    if (kind === 'work-dim') return [readBuiltIn(step, BuiltIn.WorkDim)];
    if (kind === 'buffer-start') return [step.builder.constants.i32(this.startOf(argument))];
    if (kind !== 'image-format') return [];
    return imageFormat(step, step.builder.fn.arguments[argument ?? -1] ?? unsupported('the reflection names no image'));
  }

  private fillBlock(step: ShaderBody): Value {
    const { builder } = step;
    const { types } = builder;
    // A uniform buffer is read in whole rows.
    const words = Math.ceil(this.abi.blockSize / BLOCK_ALIGN) * (BLOCK_ALIGN / 4);
    const block = allocateHere(builder, types.array(types.i32, words), BLOCK_ALIGN);
    const put = (value: Value, offset: number): void => {
      const align = Math.min(builder.module.layout.alignOf(value.type), BLOCK_ALIGN);
      builder.store(value, builder.offsetPointer(block, offset), align);
    };
    builder.store(builder.constants.zero(types.array(types.i32, words)), block, BLOCK_ALIGN);
    for (const [index, { kind, offset = 0 }] of this.arguments.entries()) {
      const [argument, { byValue }] = [builder.fn.arguments[index], this.parameters[index]];
      if (kind === 'value' || kind === 'sampler') put(byValue ? builder.load(byValue, argument) : argument, offset);
    }
    for (const [index, buffer] of this.buffers(step).entries())
      put(
        this.abi.version === 1 ? this.addressOf(step, buffer.pointer) : this.madeUpAddressOf(step, buffer, index),
        buffer.offset,
      );
    for (const implicit of this.abi.implicit)
      for (const [index, word] of this.implicitWords(step, implicit).entries()) put(word, implicit.offset + 4 * index);
    return block;
  }
}
