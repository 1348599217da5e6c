// Applies clang's calling convention to IR that passes aggregates by value. Definitions, declarations and calls
// change together; a signature that clang has lowered already stays as it is. Requires ordered blocks.
import { type Attributes, type CallAttributes, metadataNode, NO_ATTRIBUTES } from '../../ir/annotation.ts';
import { Builder } from '../../ir/builder.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { recordProblem, unsupported } from '../../ir/problem.ts';
import { forEachInstruction, rewriteFunction } from '../../ir/rewrite.ts';
import { AddressSpace, type FunctionType, isBool, type Type } from '../../ir/type.ts';
import { type Argument, newArgument, type Value } from '../../ir/value.ts';
import { VoluteError } from '../../support/diagnostic.ts';
import { classifySignature } from '../../target/calling-convention/classify.ts';
import type { Classification, Convention, Passing } from '../../target/calling-convention/passing.ts';
import { attributesOf, conventionOf, followsConvention, signatureOf } from './signatures.ts';

/** One argument or result as it is passed. */
interface Slot {
  readonly type: Type;
  readonly attributes: Attributes;
  readonly isIndirect: boolean;
}

interface LoweredSignature {
  readonly type: FunctionType;
  readonly attributes: CallAttributes;
  /** The `sret` parameter, which comes first. */
  readonly resultSlot: Slot | undefined;
  readonly parameters: readonly Slot[];
}

class AbiLowering {
  private readonly module: Module;
  private readonly convention: Convention;

  constructor(module: Module) {
    this.module = module;
    this.convention = conventionOf(module);
  }

  lowerFunction(fn: IrFunction): void {
    const lowered = this.lowerSignature(fn.functionType, attributesOf(fn), fn.isKernel);
    const originals = fn.arguments;
    const first = lowered.resultSlot ? 1 : 0;
    fn.functionType = lowered.type;
    fn.attributes = lowered.attributes.function;
    fn.resultAttributes = lowered.attributes.result;
    fn.arguments = lowered.type.parameters.map((type, index) => {
      const original: Argument | undefined = originals[index - first];
      const argument = original?.type === type ? original : newArgument(type, index);
      return Object.assign(argument, {
        id: index,
        name: original?.name ?? '',
        attributes: lowered.attributes.parameters[index],
      });
    });
    const decorations = lowered.resultSlot && fn.metadata.get('spirv.ParameterDecorations');
    if (decorations) {
      fn.metadata = new Map(fn.metadata).set(
        'spirv.ParameterDecorations',
        metadataNode([metadataNode([]), ...decorations.operands]),
      );
    }
    if (fn.isDeclaration) return;
    this.receiveArguments(fn, originals, lowered.parameters);
    rewriteFunction(this.module, fn, (instruction, builder) => {
      if (instruction.op === Opcode.VaArg) unsupported('SPIR-V has no variadic functions, so va_arg cannot be lowered');
      if (instruction.op === Opcode.Call) return this.lowerCall(instruction, builder);
      if (instruction.op !== Opcode.Ret || !lowered.resultSlot) return undefined;
      builder.store(instruction.operands.pop() as Value, fn.arguments[0]);
      return undefined;
    });
  }

  /** Makes each original argument's value from the new argument, at the start of the function. */
  private receiveArguments(fn: IrFunction, originals: readonly Argument[], slots: readonly Slot[]): void {
    const builder = new Builder(this.module, fn);
    const [entry] = fn.blocks;
    const body = entry.instructions;
    const passed = fn.arguments.slice(fn.arguments.length - originals.length);
    builder.block = entry;
    entry.instructions = [];
    const received = new Map<Value, Value>(
      originals.map((original, index) => [
        original,
        slots[index].isIndirect
          ? builder.load(original.type, passed[index])
          : builder.cast(Opcode.AddrSpaceCast, passed[index], original.type),
      ]),
    );
    entry.instructions = entry.instructions.concat(body);
    forEachInstruction(fn, (instruction) => {
      instruction.operands = instruction.operands.map((operand) => received.get(operand) ?? operand);
    });
  }

  private lowerCall(call: Instruction, builder: Builder): Value | undefined {
    const callee = call.operands[call.operands.length - 1];
    const direct = calledFunction(call);
    if (callee.kind === 'asm' || (direct && !followsConvention(direct))) return undefined;
    const lowered = this.lowerSignature(call.elementType as FunctionType, call.attributes, direct?.isKernel ?? false);
    const args = callArguments(call).map((argument, index) => {
      const slot: Slot | undefined = lowered.parameters[index];
      if (!slot?.isIndirect) return builder.cast(Opcode.AddrSpaceCast, argument, slot?.type ?? argument.type);
      const copy = builder.alloca(argument.type);
      builder.store(argument, copy);
      return copy;
    });
    const result = lowered.resultSlot && builder.alloca(call.type);
    const replacement = builder.append(call.copy(lowered.type.result, [...(result ? [result] : []), ...args, callee]));
    replacement.elementType = lowered.type;
    replacement.attributes = lowered.attributes;
    return result ? builder.load(call.type, result) : replacement;
  }

  private lowerSignature(
    type: FunctionType,
    attributes: CallAttributes | undefined,
    isKernel: boolean,
  ): LoweredSignature {
    const { types } = this.module;
    const classes = this.classify(type, attributes, isKernel);
    const result = this.slotFor(type.result, attributes?.result, classes.result);
    const parameters = type.parameters.map((parameter, index) =>
      this.slotFor(parameter, attributes?.parameters[index], classes.parameters[index]),
    );
    const slots = result.isIndirect ? [result, ...parameters] : parameters;
    const stated = [...(attributes?.function ?? NO_ATTRIBUTES)];
    // It now touches the memory that its arguments and result are in.
    const kept = slots.some(({ isIndirect }) => isIndirect)
      ? stated.filter(([name]) => !/^(readnone|readonly|writeonly)$/.test(name))
      : stated;
    return {
      type: types.function(
        result.isIndirect ? types.void : result.type,
        slots.map((slot) => slot.type),
        type.variadic,
      ),
      attributes: {
        function: new Map(kept),
        result: result.isIndirect ? NO_ATTRIBUTES : result.attributes,
        parameters: [
          ...slots.map((slot) => slot.attributes),
          ...(attributes?.parameters.slice(parameters.length) ?? []),
        ],
      },
      resultSlot: result.isIndirect ? result : undefined,
      parameters,
    };
  }

  private classify(type: FunctionType, attributes: CallAttributes | undefined, isKernel: boolean): Classification {
    try {
      return classifySignature(signatureOf(type, attributes, isKernel), this.convention);
    } catch (error) {
      if (error instanceof VoluteError) unsupported(error.diagnostics[0].message);
      throw error;
    }
  }

  private slotFor(type: Type, attributes: Attributes = NO_ATTRIBUTES, passing: Passing = { kind: 'direct' }): Slot {
    const { types, layout } = this.module;
    if (passing.kind === 'indirect') {
      const pointerAttributes: Attributes = new Map<string, true | number | Type>([
        ...(passing.attribute === 'sret' ? [['noalias', true] as const] : []),
        [passing.attribute ?? 'byval', type],
        ['align', layout.alignOf(type)],
      ]);
      return { type: types.pointer(passing.addressSpace), attributes: pointerAttributes, isIndirect: true };
    }
    if (passing.kind === 'coerced') return { type: types.pointer(AddressSpace.Global), attributes, isIndirect: false };
    // Only the front end knows the sign of any other narrow integer, so its marks are left as they are.
    return {
      type,
      attributes: isBool(type) ? new Map(attributes).set('zeroext', true) : attributes,
      isIndirect: false,
    };
  }
}

export function lowerAbi(module: Module): Module {
  if (module.triple.includes('-amdhsa')) {
    module.problems.push({
      message: `--lower-abi does not apply AMD's register convention; use a plain spirv64 triple`,
    });
    return module;
  }
  const lowering = new AbiLowering(module);
  for (const fn of module.functions.filter(followsConvention)) {
    try {
      lowering.lowerFunction(fn);
    } catch (error) {
      recordProblem(module.problems, error, fn);
    }
  }
  return module;
}
