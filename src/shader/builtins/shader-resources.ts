// The uses of a shader's buffers and images, in LLVM's own flavour. Where the resource is chosen at run time, the code
// branches to each that it may be, which needs no feature of the device.
import { metadataOperands } from '../../ir/annotation.ts';
import type { Builder } from '../../ir/builder.ts';
import { isConstant } from '../../ir/constant.ts';
import { buildSwitch } from '../../ir/control.ts';
import { callArguments, type Instruction } from '../../ir/instruction.ts';
import { isPadding } from '../../ir/layout.ts';
import type { GlobalVariable, IrFunction } from '../../ir/module.ts';
import { AtomicOperation, Opcode, Ordering, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { forEachInstruction, rewriteFunction } from '../../ir/rewrite.ts';
import { AddressSpace, laneCount, scalarOf, type TargetType, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Dim, Op } from '../../spirv/enums.generated.ts';
import { type ShaderModule, ShaderSpace } from '../shader-module.ts';
import { substituteAtEntry } from '../substitute.ts';
import type { Bindings, Resource } from './shader-bindings.ts';

function isHandle(type: Type): boolean {
  return type.kind === 'target' && /^spirv\.(VulkanBuffer|(Signed)?Image)$/.test(type.name);
}

export class Resources {
  private readonly program: ShaderModule;
  private readonly bindings: Bindings;
  /** What each handle that is known only at run time may be. */
  private readonly choices = new Map<Value, readonly Resource[]>();
  /** The handle and the texel's index that each dropped pointer into an image stood for. */
  private readonly texels = new Map<Value, readonly Value[]>();
  /** By the global in which clang keeps a constant buffer's handle. */
  private readonly constantBuffers = new Map<Value, GlobalVariable>();

  constructor(program: ShaderModule, bindings: Bindings) {
    this.program = program;
    this.bindings = bindings;
  }

  /** Makes each handle its resource's number, which can pass through phis, selects and memory. */
  numberHandles(fn: IrFunction): void {
    const { module } = this.program;
    const { i32 } = module.types;
    rewriteFunction(module, fn, (instruction, builder) => {
      const handle = this.bindings.handleOf(instruction, builder);
      // A fresh value, since the index may be that of other arrays too.
      const number =
        handle?.number.kind === 'int' ? handle.number : handle && builder.emit(Opcode.Freeze, i32, [handle.number]);
      if (handle && number?.kind === 'instruction') this.choices.set(number, handle.choices);
      return number;
    });
    forEachInstruction(fn, (instruction) => {
      const { op, type, operands } = instruction;
      instruction.operands = operands.map((operand) =>
        isConstant(operand) && isHandle(operand.type) ? module.constants.poison(i32) : operand,
      );
      if (!isHandle(type) || op === Opcode.Call) return;
      this.choices.set(
        instruction,
        this.bindings.resources.filter((resource) => resource.type === type),
      );
      instruction.type = i32;
    });
  }

  /** Gives the count from before. */
  updateCounter(call: Instruction, builder: Builder): Value | null {
    const [handle, step] = callArguments(call);
    return this.withResource(builder, handle, (variable) => {
      const operands = [variable, builder.resize(step, call.type, true)];
      const update = builder.emit(Opcode.AtomicRmw, call.type, operands, AtomicOperation.Add);
      update.atomic = { ordering: Ordering.Monotonic, failureOrdering: Ordering.Monotonic, scope: 'device' };
      update.align = 4;
      return update;
    });
  }

  /** The elements of a buffer, or the texels of an image on each axis. */
  dimensions({ operands: [handle], type }: Instruction, builder: Builder): Value | null {
    return this.withResource(builder, handle, (variable) => {
      const { valueType } = variable;
      if (valueType.kind === 'array') return this.bufferLength(builder, variable, valueType.element);
      if (valueType.kind !== 'target') return unsupported('only an array or an image has dimensions');
      const image = builder.load(valueType, variable);
      const [dim, , , , sampled] = valueType.literals;
      return sampled === 1 && dim !== Dim.Buffer
        ? builder.spirv(Op.ImageQuerySizeLod, type, [image, 0])
        : builder.spirv(Op.ImageQuerySize, type, [image]);
    });
  }

  /** Asks through a variable of words at the same binding, since the type of the buffer's own is not settled yet. */
  private bufferLength(builder: Builder, buffer: GlobalVariable, element: Type): Value {
    const { types, layout } = builder.module;
    const words = this.program.addVariable(buffer.name, ShaderSpace.StorageBuffer, types.array(types.i32, 0));
    words.decorations = buffer.decorations;
    words.facts = buffer.facts;
    const count = builder.spirv(Op.ArrayLength, types.i32, [words, 0]);
    const stride = layout.sizeOf(element) || unsupported("the buffer's elements have no size");
    const isWhole = stride % 4 === 0;
    return builder.binary(Opcode.UDiv, builder.mul(count, isWhole ? 1 : 4), isWhole ? stride / 4 : stride);
  }

  /** clang declares each member of a constant buffer as a global of its own, and lists them in `!hlsl.cbs`. */
  resolveConstantMembers(fn: IrFunction): void {
    const { module } = this.program;
    const places = new Map<unknown, readonly [GlobalVariable, number]>();
    for (const node of module.namedMetadata.get('hlsl.cbs') ?? []) {
      const [holder, ...members] = metadataOperands(node);
      const buffer = this.constantBuffers.get(holder as Value);
      if (buffer?.valueType.kind !== 'struct') continue;
      let offset = 0;
      for (const type of buffer.valueType.members) {
        if (!isPadding(type)) places.set(members.shift(), [buffer, offset]);
        // clang pads by HLSL's rules, where a `float3` takes 12 bytes whatever the data layout says.
        offset += module.layout.storeSizeOf(type);
      }
    }
    substituteAtEntry(module, fn, (value, builder) => {
      const place = places.get(value);
      return place && builder.offsetPointer(...place);
    });
  }

  pointer(call: Instruction, builder: Builder): Value | null {
    const [handle, index] = callArguments(call);
    const choices = this.choicesOf(handle);
    if (choices[0].variable.type.addressSpace === AddressSpace.Constant) {
      this.texels.set(call, [handle, index]);
      return null;
    }
    return choices
      .map(({ variable }) => this.elementOf(builder, variable, index))
      .reduce((others, element, place) =>
        builder.select(builder.compare(Predicate.Eq, handle, choices[place].number), element, others),
      );
  }

  private elementOf(builder: Builder, variable: GlobalVariable, index: Value | undefined): Value {
    const { valueType } = variable;
    const isMember = valueType.kind === 'struct' && index?.kind === 'int' && index.value < valueType.members.length;
    if (index && !isMember && (valueType.kind !== 'array' || index.type.kind !== 'int')) {
      unsupported(
        "the index must be an integer that picks an element of the buffer's array, or a member of its struct",
      );
    }
    return builder.gep(valueType, variable, index ? [0, index] : [0]);
  }

  /** A load or store through a pointer into an image, or the store of a constant buffer's handle. */
  access({ op, operands, type }: Instruction, builder: Builder): Value | null | undefined {
    const pointer = operands[op === Opcode.Load ? 0 : 1];
    if (op === Opcode.Store && pointer.kind === 'variable' && isHandle(pointer.valueType)) {
      this.constantBuffers.set(pointer, this.choicesOf(operands[0])[0].variable);
      return null;
    }
    const [handle, index] = this.texels.get(pointer) ?? [];
    return index && this.texel(builder, handle, index, type, op === Opcode.Store ? operands[0] : undefined);
  }

  isTexelPointer(value: Value): boolean {
    return this.texels.has(value);
  }

  /** Writes the value, or without one reads. */
  texel(builder: Builder, handle: Value, index: Value, type: Type, value?: Value): Value | null {
    return this.withResource(builder, handle, (variable) => this.moveTexel(builder, variable, index, type, value));
  }

  /** An image always moves four lanes. */
  private moveTexel(builder: Builder, variable: GlobalVariable, index: Value, type: Type, value?: Value): Value | null {
    const image = builder.load(variable.valueType, variable);
    const four = builder.types.vector(scalarOf(value?.type ?? type), 4);
    if (value) {
      const lanes = builder.members(value);
      builder.spirv(Op.ImageWrite, type, [
        image,
        index,
        builder.compose(
          four,
          [0, 1, 2, 3].map((lane) => lanes[lane] ?? lanes[0]),
        ),
      ]);
      return null;
    }
    const isSampled = (variable.valueType as TargetType).literals[4] === 1;
    const read = builder.spirv(isSampled ? Op.ImageFetch : Op.ImageRead, four, [image, index]);
    return builder.compose(type, builder.members(read).slice(0, laneCount(type)));
  }

  private choicesOf(handle: Value): readonly Resource[] {
    const choices =
      handle.kind === 'int'
        ? this.bindings.resources.slice(handle.signed, handle.signed + 1)
        : this.choices.get(handle);
    return choices?.length ? choices : unsupported('this handle comes from no binding');
  }

  private withResource(builder: Builder, handle: Value, use: (variable: GlobalVariable) => Value | null): Value | null {
    const cases = this.choicesOf(handle).map(({ number, variable }) => ({
      key: number,
      build: (): Value[] => [use(variable) ?? []].flat(),
    }));
    return buildSwitch(builder, handle, cases)[0] ?? null;
  }
}
