// Addresses in initializers, and arithmetic on them, as OpSpecConstantOp.

import { addressSumOf } from '../../ir/address.ts';
import type { Constant, ConstantExpression } from '../../ir/constant.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { isBool } from '../../ir/type.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { NUMERIC_OPS } from '../spirv/arithmetic.ts';
import type { OpenClModuleEmitter } from './emit-module.ts';

function castPointer(emitter: OpenClModuleEmitter, pointer: Id, from: Id, to: Id): Id {
  return emitter.spaces.cast(pointer, from, to, (op, type, id) => emitter.registry.specConstantOp(op, type, [id]));
}

/** Every pointer here points to bytes, so an offset is one step. */
function offsetId(emitter: OpenClModuleEmitter, expression: ConstantExpression): Id {
  const { registry, spaces, module } = emitter;
  const { offset, terms } = addressSumOf(expression, module.layout);
  if (terms.length > 0) unsupported('SPIR-V cannot express an initializer that uses an address as an index');
  const base = emitter.constantId(expression.operands[0]);
  if (offset === 0n) return base;
  const operands = [base, registry.int(spaces.addressType, offset)];
  return registry.specConstantOp(Op.PtrAccessChain, emitter.typeId(expression.type), operands);
}

/** A global's address or a constant expression, with the type that `typeId` gives it. */
export function constantExpressionId(emitter: OpenClModuleEmitter, constant: Constant): Id {
  const type = emitter.typeId(constant.type);
  if (constant.kind === 'variable' || constant.kind === 'function') {
    return castPointer(emitter, emitter.globalId(constant), emitter.globalType(constant), type);
  }
  if (constant.kind !== 'expression') return unsupported(`SPIR-V cannot express a constant ${constant.kind}`);
  const { op, operands } = constant;
  if (op === Opcode.GetElementPtr) return offsetId(emitter, constant);
  const ids = operands.map((operand) => emitter.constantId(operand));
  if (op === Opcode.AddrSpaceCast || (op === Opcode.BitCast && constant.type.kind === 'pointer')) {
    return castPointer(emitter, ids[0], emitter.typeId(operands[0].type), type);
  }
  if (NUMERIC_OPS[op] === undefined || isBool(constant.type) || isBool(operands[0].type)) {
    unsupported(`SPIR-V cannot express this ${Opcode[op].toLowerCase()} of an address in an initializer`);
  }
  return emitter.registry.specConstantOp(NUMERIC_OPS[op], type, ids);
}
