// A variadic function of the module gets its further arguments in a buffer, and a `va_list` is a pointer into that.
// Each lies at its own alignment, which is also how clang reads them for NVPTX, where it writes no `va_arg`.
import type { Builder } from '../../ir/builder.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import { alignUp } from '../../ir/layout.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode, opcodeSet } from '../../ir/opcode.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf, type FunctionType, type Type } from '../../ir/type.ts';
import { newArgument, type Value } from '../../ir/value.ts';

const LIST_INTRINSIC = /^llvm\.va_(start|copy|end)\b/;
const LIST_USERS = opcodeSet(Opcode.Call, Opcode.VaArg);

export function hasVariadics({ functions }: Module): boolean {
  return functions.some(({ name }) => name.startsWith('llvm.va_start'));
}

class VariadicLowering {
  private readonly module: Module;
  /** The type of a `va_list`. */
  private readonly cursor: Type;

  constructor(module: Module) {
    const intrinsics = module.functions.filter(({ name }) => LIST_INTRINSIC.test(name));
    const isGeneric = intrinsics.some(
      (fn) => addressSpaceOf(fn.arguments[0]?.type ?? fn.type) === AddressSpace.Generic,
    );
    this.module = module;
    this.cursor = module.types.pointer(isGeneric ? AddressSpace.Generic : AddressSpace.Private);
  }

  fixedType({ result, parameters }: FunctionType): FunctionType {
    return this.module.types.function(result, [...parameters, this.cursor]);
  }

  lower(instruction: Instruction, builder: Builder, buffer: Value | undefined): Value | null | undefined {
    const [list, source] = instruction.operands;
    if (instruction.op === Opcode.VaArg) return this.takeNext(builder, list, instruction.type);
    const callee = calledFunction(instruction);
    const intrinsic = LIST_INTRINSIC.exec(callee?.name ?? '')?.[1];
    if (intrinsic === 'start') builder.store(buffer ?? builder.constants.zero(this.cursor), list);
    if (intrinsic === 'copy') builder.store(builder.load(this.cursor, source), list);
    if (intrinsic) return null;
    const isOurs = !callee?.isDeclaration && instruction.operands.at(-1)?.kind !== 'asm';
    if (isOurs && (instruction.elementType as FunctionType).variadic) this.pack(instruction, builder);
    return undefined;
  }

  private takeNext(builder: Builder, list: Value, type: Type): Value {
    const { layout, types, constants } = this.module;
    const cursor = builder.load(this.cursor, list);
    const address = builder.cast(Opcode.PtrToInt, cursor, types.i32);
    const padding = builder.and(builder.sub(constants.i32(0), address), layout.alignOf(type) - 1);
    const place = builder.offsetPointer(cursor, padding);
    builder.store(builder.offsetPointer(place, layout.sizeOf(type)), list);
    return builder.load(type, place);
  }

  private pack(call: Instruction, builder: Builder): void {
    const { layout, types } = this.module;
    const type = call.elementType as FunctionType;
    const fixed = type.parameters.length;
    const args = callArguments(call);
    let size = 0;
    let align = 4;
    const fields = args.slice(fixed).map((value) => {
      const own = layout.alignOf(value.type);
      const offset = alignUp(size, own);
      size = offset + layout.sizeOf(value.type);
      align = Math.max(align, own);
      return { value, offset };
    });
    const buffer = builder.alloca(types.array(types.i32, Math.ceil(size / 4) || 1), align);
    for (const { value, offset } of fields) builder.store(value, builder.offsetPointer(buffer, offset));
    const cursor = builder.cast(Opcode.AddrSpaceCast, buffer, this.cursor);
    call.operands = [...args.slice(0, fixed), cursor, ...call.operands.slice(-1)];
    call.elementType = this.fixedType(type);
    call.attributes &&= { ...call.attributes, parameters: call.attributes.parameters.slice(0, fixed) };
  }

  addBufferParameter(fn: IrFunction): Value {
    const buffer = newArgument(this.cursor, fn.arguments.length);
    fn.functionType = this.fixedType(fn.functionType);
    fn.arguments = [...fn.arguments, buffer];
    return buffer;
  }
}

export function lowerVariadics(module: Module): void {
  const lowering = new VariadicLowering(module);
  for (const fn of module.definitions) {
    const buffer = fn.functionType.variadic ? lowering.addBufferParameter(fn) : undefined;
    rewriteFunction(module, fn, (instruction, builder) => lowering.lower(instruction, builder, buffer), LIST_USERS);
  }
  module.functions = module.functions.filter(({ name }) => !LIST_INTRINSIC.test(name));
}
