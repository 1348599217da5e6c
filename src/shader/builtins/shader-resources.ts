// The buffers and images of a shader in LLVM's own flavour, as bound variables.
import { metadataOperands } from '../../ir/annotation.ts';
import type { Builder } from '../../ir/builder.ts';
import { callArguments, type Instruction } from '../../ir/instruction.ts';
import { isPadding } from '../../ir/layout.ts';
import type { GlobalVariable, IrFunction } from '../../ir/module.ts';
import { AtomicOperation, Opcode, Ordering } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, laneCount, scalarOf, type TargetType, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op, StorageClass } from '../../spirv/enums.generated.ts';
import { bytesOfConstant } from '../constant-bytes.ts';
import { bindAt, type ShaderModule, ShaderSpace } from '../shader-module.ts';
import { substituteAtEntry } from '../substitute.ts';

/** A call that gives a handle. Without a binding of its own, it takes the first that its set has free, in `order`. */
interface Request {
  readonly call: Instruction;
  readonly set: number;
  binding?: number;
  readonly order?: number;
}

/** By intrinsic: where its arguments have each number. */
const REQUESTS: Readonly<Record<string, { set: number; binding?: number; order?: number; count?: number }>> = {
  'resource.handlefrombinding': { set: 0, binding: 1, count: 2 },
  'resource.handlefromimplicitbinding': { order: 0, set: 1, count: 2 },
  'resource.counterhandlefrombinding': { set: 1, binding: 2 },
  'resource.counterhandlefromimplicitbinding': { order: 1, set: 2 },
};

function requestOf(call: Instruction, name: string): Request {
  const numberAt = (position: number | undefined): number | undefined => {
    if (position === undefined) return undefined;
    const value = call.operands[position];
    return value?.kind === 'int' && value.signed >= 0 ? value.signed : unsupported('a binding must be a constant');
  };
  const { set, binding, order, count } = REQUESTS[name];
  if ((numberAt(count) ?? 1) !== 1) unsupported('an array of resources is not supported');
  return { call, set: numberAt(set) as number, binding: numberAt(binding), order: numberAt(order) };
}

export class Resources {
  private readonly program: ShaderModule;
  private readonly requests: Request[] = [];
  private readonly variables = new Map<string, GlobalVariable>();
  /** What each dropped call stood for: a resource's variable, and for a pointer into an image, the texel's index. */
  private readonly handles = new Map<Value, { readonly variable: GlobalVariable; readonly index?: Value }>();
  /** By the global in which clang keeps a constant buffer's handle. */
  private readonly constantBuffers = new Map<Value, GlobalVariable>();

  constructor(program: ShaderModule) {
    this.program = program;
  }

  /** Says whether the intrinsic is one that gives a handle. */
  request(call: Instruction, name: string): boolean {
    if (Object.hasOwn(REQUESTS, name)) this.requests.push(requestOf(call, name));
    return Object.hasOwn(REQUESTS, name);
  }

  /** Once all requests are known. */
  assignBindings(): void {
    const taken = new Set(this.requests.map(({ set, binding }) => `${set} ${binding}`));
    const byOrder = new Map<number | undefined, number>();
    for (const request of this.requests.toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0))) {
      if (request.binding !== undefined) continue;
      let free = 0;
      while (taken.has(`${request.set} ${free}`)) free++;
      request.binding = byOrder.get(request.order) ?? free;
      byOrder.set(request.order, request.binding);
      taken.add(`${request.set} ${request.binding}`);
    }
  }

  bind(call: Instruction): null {
    const { set, binding = 0 } = this.requests.find((request) => request.call === call) as Request;
    const type = call.type as TargetType;
    const isBuffer = type.name === 'spirv.VulkanBuffer' && type.types.length === 1;
    if (!isBuffer && !/^spirv\.(Signed)?Image$/.test(type.name)) unsupported('a resource must be a buffer or an image');
    const key = `${set} ${binding} ${type.id}`;
    if (!this.variables.has(key)) {
      const bufferSpace = type.literals[0] === StorageClass.Uniform ? ShaderSpace.Uniform : ShaderSpace.StorageBuffer;
      const space = isBuffer ? bufferSpace : AddressSpace.Constant;
      const made = this.program.addVariable(this.nameOf(call), space, isBuffer ? type.types[0] : type);
      this.variables.set(key, bindAt(made, set, binding));
    }
    this.handles.set(call, { variable: this.variables.get(key) as GlobalVariable });
    return null;
  }

  /** A counter is named after its buffer. */
  private nameOf(call: Instruction): string {
    const args = callArguments(call);
    const owner = this.handles.get(args[0])?.variable;
    if (owner) return `${owner.name}.counter`;
    const label = args[args.length - 1];
    const initializer = label.kind === 'variable' ? label.initializer : undefined;
    const text = initializer && bytesOfConstant(initializer, this.program.module.layout);
    return new TextDecoder().decode(text).split('\0')[0];
  }

  /** Gives the count from before. */
  updateCounter(call: Instruction, builder: Builder): Value {
    const [handle, step] = callArguments(call);
    const operands = [this.variableOf(handle), builder.resize(step, call.type, true)];
    const update = builder.emit(Opcode.AtomicRmw, call.type, operands, AtomicOperation.Add);
    update.atomic = { ordering: Ordering.Monotonic, failureOrdering: Ordering.Monotonic, scope: 'device' };
    update.align = 4;
    return update;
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
    const variable = this.variableOf(handle);
    if (variable.type.addressSpace === AddressSpace.Constant) {
      this.handles.set(call, { variable, index });
      return null;
    }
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
    const stored = op === Opcode.Store && operands[1].kind === 'variable' && this.handles.get(operands[0]);
    if (stored) {
      this.constantBuffers.set(operands[1], stored.variable);
      return null;
    }
    const { variable, index } = this.handles.get(operands[op === Opcode.Load ? 0 : 1]) ?? {};
    if (!variable || !index) return undefined;
    return this.texel(builder, variable, index, type, op === Opcode.Store ? operands[0] : undefined);
  }

  /** Writes the value, or without one reads. An image always moves four lanes. */
  texel(builder: Builder, variable: GlobalVariable, index: Value, type: Type, value?: Value): Value | null {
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

  variableOf(handle: Value): GlobalVariable {
    return this.handles.get(handle)?.variable ?? unsupported('a resource must be used straight from its binding');
  }
}
