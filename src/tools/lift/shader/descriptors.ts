// The arguments of any producer's shader: its descriptors by set and binding, its push constants, and buffers' sizes.
import { unsupported } from '../../../ir/problem.ts';
import { AddressSpace, isAggregate, memberCount, memberType, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import { tabulated } from '../../../support/arrays.ts';
import { ModuleTypes } from '../../../target/module-types.ts';
import type { Lifter } from '../lifter.ts';
import type { ShaderBody } from './body.ts';
import { allocateHere, BLOCK_ALIGN, type KernelInterface, type Parameter, sourceTypeOf } from './interface.ts';
import { extentOf, memberOf } from './layout.ts';
import { storageOf, type Usage } from './usage.ts';

/** Each becomes an argument. */
const MOST_DESCRIPTORS = 256;

/** What stands for the variable: a pointer, an image, a sampler, a pair of those two, or an array of any of them. */
export function carriedType(lifter: Lifter, variable: Id): Type {
  const pointerType = lifter.spirv.typeOf(variable);
  const [pointer, pointee] = [lifter.type(pointerType), lifter.pointee(pointerType)];
  if (pointee.kind !== 'array' || !lifter.annotations.has(variable, Decoration.Binding)) return pointer;
  if (pointee.length < 1 || pointee.length > MOST_DESCRIPTORS)
    unsupported(`an array of descriptors must have a length, of at most ${MOST_DESCRIPTORS}`);
  return pointer.kind === 'pointer' ? lifter.module.types.array(pointer, pointee.length) : pointer;
}

export function sizeType(lifter: Lifter, variable: Id): Type {
  const { types } = lifter.module;
  const carried = carriedType(lifter, variable);
  return carried.kind === 'array' ? types.array(types.i32, carried.length) : types.i32;
}

export function pointeeOf({ spirv }: Lifter, variable: Id): Id {
  return spirv.operands(spirv.definition(spirv.typeOf(variable)))[1];
}

/** A parameter for each part. */
function flatten(name: string, type: Type): Parameter[] {
  if (type.kind === 'array') return tabulated(type.length, (index) => flatten(`${name}.${index}`, type.element)).flat();
  if (type.kind === 'struct')
    return type.members.map((member, index) => ({ name: index ? `${name}.sampler` : name, type: member }));
  return [{ name, type, sourceType: { pointer: 'void*', int: 'uint' }[type.kind as string] }];
}

/** The reverse of `flatten`. */
function gather(step: ShaderBody, type: Type, parts: Value[]): Value {
  if (!isAggregate(type)) return parts.shift() as Value;
  const members = tabulated(memberCount(type), (index) => gather(step, memberType(type, index), parts));
  return step.bundle(type, members);
}

export class Descriptors implements KernelInterface {
  readonly parameters: Parameter[] = [];
  private readonly lifter: Lifter;
  /** By what they are for: the index of the first parameter. */
  private readonly firsts = new Map<string, number>();

  constructor(lifter: Lifter, { variables, measured }: Usage) {
    const { spirv, annotations } = lifter;
    this.lifter = lifter;
    const numberOf = (variable: Id, decoration: Decoration): number => annotations.value(variable, decoration) ?? 0;
    const bound = [...variables]
      .filter((variable) => annotations.has(variable, Decoration.Binding))
      .sort((a, b) => numberOf(a, Decoration.Binding) - numberOf(b, Decoration.Binding))
      .sort((a, b) => numberOf(a, Decoration.DescriptorSet) - numberOf(b, Decoration.DescriptorSet));
    for (const variable of bound) {
      lifter.at = spirv.definition(variable);
      this.add(this.keyOf(variable), flatten(this.nameOf(variable), carriedType(lifter, variable)));
    }
    for (const variable of variables) {
      if (storageOf(spirv, variable) === StorageClass.PushConstant) this.add(`${variable}`, this.constants(variable));
    }
    for (const variable of bound.filter((each) => measured.has(each)))
      this.add(`size ${this.keyOf(variable)}`, flatten(`${this.nameOf(variable)}.bytes`, sizeType(lifter, variable)));
  }

  valueOf(step: ShaderBody, variable: Id): Value {
    const { lifter } = this;
    if (storageOf(lifter.spirv, variable) === StorageClass.PushConstant) return this.fillBlock(step, variable);
    return this.gathered(step, this.keyOf(variable), carriedType(lifter, variable));
  }

  sizeOf(step: ShaderBody, variable: Id): Value {
    return this.gathered(step, `size ${this.keyOf(variable)}`, sizeType(this.lifter, variable));
  }

  private keyOf(variable: Id): string {
    const { annotations } = this.lifter;
    return `${annotations.value(variable, Decoration.DescriptorSet) ?? 0} ${annotations.value(variable, Decoration.Binding)}`;
  }

  /** A GLSL block without an instance name is known by the name of its type. */
  private nameOf(variable: Id): string {
    const { lifter } = this;
    const fallback = `binding${this.keyOf(variable).replace(' ', '_')}`;
    return lifter.nameOf(variable) || lifter.nameOf(pointeeOf(lifter, variable)) || fallback;
  }

  /** Variables that alias share their parameters. */
  private add(key: string, parameters: readonly Parameter[]): void {
    const first = this.firsts.get(key);
    if (first === undefined) this.firsts.set(key, this.parameters.push(...parameters) - parameters.length);
    else if (parameters.some(({ type }, index) => type !== this.parameters[first + index]?.type))
      unsupported('variables of different kinds have one binding');
  }

  private argumentsFor({ builder }: ShaderBody, key: string): Value[] {
    return builder.fn.arguments.slice(this.firsts.get(key) ?? unsupported('this variable has no binding'));
  }

  private gathered(step: ShaderBody, key: string, type: Type): Value {
    return gather(step, type, this.argumentsFor(step, key));
  }

  /** A parameter for each member. */
  private constants(variable: Id): Parameter[] {
    const { lifter } = this;
    const { spirv, module } = lifter;
    const block = pointeeOf(lifter, variable);
    if (spirv.opcodeOf(block) !== Op.TypeStruct) unsupported('push constants must be a struct');
    const names = spirv.all(Op.MemberName).filter((at) => spirv.words[at + 1] === block);
    const described = new ModuleTypes(spirv, lifter.annotations);
    return Array.from(spirv.operands(spirv.definition(block)), (member, index): Parameter => {
      const named = names.find((at) => spirv.words[at + 2] === index);
      const [name, type] = [named ? spirv.string(named + 3) : `constant${index}`, lifter.type(member)];
      if (type.kind === 'pointer') return { name, type, sourceType: 'void*' };
      if (!isAggregate(type)) return { name, type, sourceType: sourceTypeOf(described.nameOf(member)) };
      const byValue = type.kind === 'struct' ? type : module.types.struct([type]);
      return { name, type: module.types.pointer(AddressSpace.Private), byValue };
    });
  }

  private fillBlock(step: ShaderBody, variable: Id): Value {
    const { lifter } = this;
    const { builder, memory } = step;
    const layout = { type: pointeeOf(lifter, variable) };
    const block = allocateHere(builder, builder.types.array(builder.types.i8, extentOf(lifter, layout)), BLOCK_ALIGN);
    const given = this.argumentsFor(step, `${variable}`).slice(0, memberCount(lifter.type(layout.type)));
    for (const [index, argument] of given.entries()) {
      const [offset, member] = memberOf(lifter, layout, index);
      const type = lifter.type(member.type);
      const value = isAggregate(type) ? builder.load(type, argument) : argument;
      memory.store(value, builder.offsetPointer(block, offset), member);
    }
    return block;
  }
}
