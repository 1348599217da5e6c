// OpenCL's printf takes its format and its strings only from constant memory, where C++ does not put them. Each gets
// a copy there. Requires a literal as each format.
import { charactersOf, conversionsOf, holdsConstantStrings, literalsAt, stringAt } from '../../../analysis/strings.ts';
import { baseOf } from '../../../ir/address.ts';
import { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { Opcode, opcodeSet, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { rewriteFunction, someInstruction } from '../../../ir/rewrite.ts';
import { addString } from '../../../ir/strings.ts';
import { AddressSpace, addressSpaceOf, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { removeDeadCode } from '../../../passes/optimize/dead-code.ts';
import type { Pass } from '../../../pipeline/pass.ts';
import { OpenClStd } from '../../../spirv/enums.generated.ts';

const EXTENDED = opcodeSet(Opcode.OpenClStd);

function isPrintf({ op, subop }: Instruction): boolean {
  return op === Opcode.OpenClStd && subop === OpenClStd.printf;
}

class PrintfStrings {
  private readonly module: Module;
  /** By the type of pointer that each takes. */
  private readonly finders = new Map<Type, IrFunction>();

  constructor(module: Module) {
    this.module = module;
  }

  moveToConstantMemory(fn: IrFunction): void {
    if (!someInstruction(fn, isPrintf)) return;
    let hasMoved = false;
    const move = (instruction: Instruction, builder: Builder): undefined => {
      const { operands } = instruction;
      const [format] = (isPrintf(instruction) && literalsAt(operands[0], this.module.layout)) || [];
      if (!format) return;
      const conversions = ['%s', ...conversionsOf(stringAt(format, this.module.layout))];
      operands.forEach((operand, index) => {
        if (!conversions[index]?.endsWith('s') || operand.type.kind !== 'pointer') return;
        operands[index] = this.inConstantMemory(operand, builder);
        hasMoved ||= operands[index] !== operand;
      });
    };
    rewriteFunction(this.module, fn, move, EXTENDED);
    // A cast of a constant string to a generic pointer needs a capability of its own.
    if (hasMoved) removeDeadCode(fn);
  }

  private inConstantMemory(pointer: Value, builder: Builder): Value {
    const { layout } = this.module;
    if (addressSpaceOf(pointer.type) === AddressSpace.Constant) return pointer;
    const literals = literalsAt(pointer, layout);
    if (literals?.length === 1) {
      const [{ variable, offset }] = literals;
      const isThere = variable.type.addressSpace === AddressSpace.Constant;
      return isThere ? builder.offsetPointer(variable, offset) : addString(this.module, stringAt(literals[0], layout));
    }
    const base = baseOf(pointer);
    const isWritten =
      base.kind === 'variable' ? !holdsConstantStrings(base) : base.kind === 'instruction' && base.op === Opcode.Alloca;
    if (isWritten || (builder.fn.isKernel && base.kind === 'argument'))
      unsupported('OpenCL prints only constant strings');
    const finder = this.finders.get(pointer.type) ?? this.addFinder(pointer.type);
    return builder.call(finder, [pointer]);
  }

  /** A function that gives the same place in the copy of whichever constant a pointer points into. */
  private addFinder(type: Type): IrFunction {
    const { module } = this;
    const { types, layout } = module;
    const originals = module.variables.filter(
      (variable) => holdsConstantStrings(variable) && variable.type.addressSpace !== AddressSpace.Constant,
    );
    const fn = module.addFunction(
      'volute.constant_string',
      types.function(types.pointer(AddressSpace.Constant), [type]),
    );
    fn.linkage = 'internal';
    this.finders.set(type, fn);
    const builder = new Builder(module, fn);
    const addressOf = (pointer: Value): Value =>
      builder.cast(Opcode.PtrToInt, builder.cast(Opcode.AddrSpaceCast, pointer, type), types.int(layout.pointerBits()));
    const address = addressOf(fn.arguments[0]);
    const unknown = builder.select(
      builder.compare(Predicate.Eq, address, 0),
      addString(this.module, '(null)'),
      addString(this.module, '(not a constant string)'),
    );
    const found = originals.reduce((otherwise, variable) => {
      const offset = builder.sub(address, addressOf(variable));
      const isInside = builder.compare(Predicate.Ult, offset, layout.sizeOf(variable.valueType));
      return builder.select(
        isInside,
        builder.offsetPointer(addString(this.module, charactersOf(variable, layout)), offset),
        otherwise,
      );
    }, unknown);
    builder.ret(found);
    return fn;
  }
}

export const placePrintfStrings: Pass = {
  name: 'place-printf-strings',
  requires: ['split-printf-formats', 'import-builtins'],
  guarantees: 'The format and the strings of printf are in constant memory.',
  start({ module }) {
    if (!module.variables.some(holdsConstantStrings)) return undefined;
    const strings = new PrintfStrings(module);
    return (fn) => strings.moveToConstantMemory(fn);
  },
};
