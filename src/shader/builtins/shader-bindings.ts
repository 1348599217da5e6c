// Gives each resource of a shader in LLVM's own flavour its binding, and a variable for each element that it may use.
import type { Builder } from '../../ir/builder.ts';
import { Fact } from '../../ir/facts.ts';
import { callArguments, type Instruction } from '../../ir/instruction.ts';
import type { GlobalVariable } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, type TargetType, type Type } from '../../ir/type.ts';
import { resolve, type Value } from '../../ir/value.ts';
import { StorageClass } from '../../spirv/enums.generated.ts';
import { bytesOfConstant } from '../constant-bytes.ts';
import { bindAt, type ShaderModule, ShaderSpace } from '../shader-module.ts';

/** Of a variable that stands for one descriptor of an array. */
export const ARRAY_ELEMENT = new Fact<{ readonly index: number; readonly count: number }>('array-element');

/** Each use of a resource that is chosen at run time has code for every one that it may be. */
const MOST_CHOICES = 256;

/** A call that gives a handle. Without a binding of its own, it takes the first that its set has free, in `order`. */
interface Request {
  readonly call: Instruction;
  readonly set: number;
  binding?: number;
  readonly order?: number;
  /** Negative for an array without bound. */
  readonly count: number;
  readonly index: Value | undefined;
  readonly name: string;
}

/** By intrinsic: where its arguments have each number. The index follows the count. */
const REQUESTS: Readonly<Record<string, { set: number; binding?: number; order?: number; count?: number }>> = {
  'resource.handlefrombinding': { set: 0, binding: 1, count: 2 },
  'resource.handlefromimplicitbinding': { order: 0, set: 1, count: 2 },
  'resource.counterhandlefrombinding': { set: 1, binding: 2 },
  'resource.counterhandlefromimplicitbinding': { order: 1, set: 2 },
};

export interface Resource {
  /** What its handle is from here on. The elements of an array have numbers in a row. */
  readonly number: number;
  readonly type: Type;
  readonly variable: GlobalVariable;
}

export class Bindings {
  readonly resources: Resource[] = [];
  private readonly program: ShaderModule;
  private readonly requests = new Map<Value, Request>();
  /** By set, binding and type: the number of the first element. */
  private readonly firsts = new Map<string, number>();
  private readonly handles = new Map<Value, { readonly first: number; readonly index: Value | undefined }>();

  constructor(program: ShaderModule) {
    this.program = program;
  }

  /** Notes the intrinsic if it gives a handle. */
  request(call: Instruction, name: string): void {
    if (!Object.hasOwn(REQUESTS, name)) return;
    const { set, binding, order, count } = REQUESTS[name];
    const numberAt = (position: number | undefined): number | undefined => {
      if (position === undefined) return undefined;
      const value = call.operands[position];
      const fits = value?.kind === 'int' && (value.signed >= 0 || position === count);
      return fits ? value.signed : unsupported('a binding must be a constant');
    };
    const place = { call, set: numberAt(set) as number, binding: numberAt(binding), order: numberAt(order) };
    const owner = this.requests.get(call.operands[0]);
    const length = numberAt(count) ?? owner?.count ?? 1;
    const index = count === undefined ? owner?.index : call.operands[count + 1];
    const { name: kind, types } = call.type as TargetType;
    const isBuffer = kind === 'spirv.VulkanBuffer' && types.length === 1;
    if (!isBuffer && !/^spirv\.(Signed)?Image$/.test(kind)) unsupported('a resource must be a buffer or an image');
    if (length !== 1) checkIndex(length, index);
    const label = owner ? `${owner.name}.counter` : this.labelOf(call);
    this.requests.set(call, { ...place, count: length, index: length === 1 ? undefined : index, name: label });
  }

  /** Once all requests are known. */
  assign(): void {
    const requests = [...this.requests.values()];
    const taken = new Set(requests.map(({ set, binding }) => `${set} ${binding}`));
    const byOrder = new Map<number | undefined, number>();
    for (const request of requests.toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0))) {
      if (request.binding !== undefined) continue;
      let free = 0;
      while (taken.has(`${request.set} ${free}`)) free++;
      request.binding = byOrder.get(request.order) ?? free;
      byOrder.set(request.order, request.binding);
      taken.add(`${request.set} ${request.binding}`);
    }
    const keyOf = ({ set, binding, call }: Request): string => `${set} ${binding} ${call.type.id}`;
    for (const request of requests) {
      const key = keyOf(request);
      if (!this.firsts.has(key)) {
        this.firsts.set(key, this.resources.length);
        this.declare(request, Math.max(...requests.filter((other) => keyOf(other) === key).map(lengthFor)));
      }
      this.handles.set(request.call, { first: this.firsts.get(key) as number, index: request.index });
    }
  }

  /** The number that a request gives, and the resources that it may stand for. Undefined for any other value. */
  handleOf(call: Instruction, builder: Builder): { number: Value; choices: readonly Resource[] } | undefined {
    const { first, index } = this.handles.get(call) ?? {};
    if (first === undefined) return undefined;
    const offset = index ? builder.resize(resolve(index), builder.types.i32) : builder.constants.i32(0);
    const number = builder.add(offset, first);
    const count = ARRAY_ELEMENT.get(this.resources[first].variable)?.count ?? 1;
    return { number, choices: this.resources.slice(first, first + count) };
  }

  private declare({ call, set, binding = 0, name, index: chosen }: Request, count: number): void {
    const type = call.type as TargetType;
    const bufferSpace = type.literals[0] === StorageClass.Uniform ? ShaderSpace.Uniform : ShaderSpace.StorageBuffer;
    const [space, held] =
      type.name === 'spirv.VulkanBuffer' ? [bufferSpace, type.types[0]] : [AddressSpace.Constant, type];
    for (let index = 0; index < count; index++) {
      const variable = bindAt(this.program.addVariable(name, space, held), set, binding);
      if (chosen) ARRAY_ELEMENT.set(variable, { index, count });
      this.resources.push({ number: this.resources.length, type, variable });
    }
  }

  private labelOf(call: Instruction): string {
    const label = callArguments(call).at(-1);
    const initializer = label?.kind === 'variable' ? label.initializer : undefined;
    const text = initializer && bytesOfConstant(initializer, this.program.module.layout);
    return new TextDecoder().decode(text).split('\0')[0];
  }
}

/** An array without bound is as long as its constant indices need. */
function lengthFor({ count, index }: Pick<Request, 'count' | 'index'>): number {
  return count > 0 ? count : index?.kind === 'int' ? index.signed + 1 : Number.POSITIVE_INFINITY;
}

function checkIndex(count: number, index: Value | undefined): void {
  if (index?.type.kind !== 'int') unsupported('the index of a resource must be an integer');
  const length = lengthFor({ count, index });
  if (index.kind === 'int' && index.value >= length) unsupported('the index is outside the array of resources');
  if (length > MOST_CHOICES) unsupported(`an array of resources must have a length, of at most ${MOST_CHOICES}`);
}
