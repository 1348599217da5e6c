// Calls named `__spirv_X`: the grammar says what X is, so a new instruction needs no code here.

import type { Operand } from '../../ir/builder.ts';
import { isBool, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import {
  type BuiltIn,
  Decoration,
  ImageOperands,
  Op,
  OpClass,
  OperandKind,
  PackedVectorFormat,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import { enumerants, type GrammarEntry, INSTRUCTIONS, OPENCL_STD } from '../../spirv/grammar.ts';
import type { Signature } from '../builtins/demangle.ts';
import { isUnsigned } from '../builtins/mangled-type.ts';
import { isPerDimension } from '../builtins/variables.ts';
import type { BuiltinCall, Lowering } from './call.ts';
import { texelExtension } from './images.ts';
import { smallFloatLowering } from './small-floats.ts';
import { decorateConversion, roundingModeIn, splatScalars } from './values.ts';
import { VENDOR_FUNCTIONS } from './vendor-functions.ts';
import { lowerBuiltInCall } from './work-items.ts';

/** Where the image operands of each texel access are. */
const IMAGE_OPERANDS_AT: ReadonlyMap<Op, number> = new Map([
  [Op.ImageSampleExplicitLod, 2],
  [Op.ImageFetch, 2],
  [Op.ImageRead, 2],
  [Op.ImageWrite, 3],
]);

/** An integer texel's sign is in the postfix or the mangled name, unless an image operand gives it already. */
function withTexelExtension(call: BuiltinCall, op: Op, at: number, postfix: string): Operand[] {
  const { args, signature } = call;
  const extension =
    op === Op.ImageWrite
      ? texelExtension(call, call.arg(2).type, call.isUnsigned(2))
      : texelExtension(call, call.type, postfix.startsWith('_Ru') || isUnsigned(signature.result));
  const mask = args[at] ?? call.builder.constants.i32(0);
  if (!extension || args.length < at || mask.kind !== 'int') return args;
  if (mask.signed & (ImageOperands.SignExtend | ImageOperands.ZeroExtend)) return args;
  return [...args.slice(0, at), mask.signed | extension, ...args.slice(at + 1)];
}

const CAST_TARGETS: ReadonlyMap<string, StorageClass> = new Map([
  ['_ToGlobal', StorageClass.CrossWorkgroup],
  ['_ToLocal', StorageClass.Workgroup],
  ['_ToPrivate', StorageClass.Function],
]);

/** The arguments, and the operands that front ends leave to be understood. */
function operandsOf(call: BuiltinCall, op: Op, postfix: string): Operand[] {
  const { args } = call;
  const imageOperandsAt = IMAGE_OPERANDS_AT.get(op);
  if (imageOperandsAt) return withTexelExtension(call, op, imageOperandsAt, postfix);
  const storage = CAST_TARGETS.get(postfix);
  if (op === Op.GenericCastToPtrExplicit && storage !== undefined) return [call.arg(0), storage];
  const isPackedDot = op >= Op.SDot && op <= Op.SUDotAccSat && call.arg(0).type.kind === 'int';
  if (isPackedDot && args.length === (op < Op.SDotAccSat ? 2 : 3)) {
    return [...args, PackedVectorFormat.PackedVectorFormat4x8Bit];
  }
  return args;
}

function specConstant(call: BuiltinCall, type: Type, initial: Value): Value {
  if (initial.kind !== 'int' && initial.kind !== 'float') return call.refuse('its default must be a constant number');
  const { builder } = call;
  if (!isBool(type)) return builder.spirv(Op.SpecConstant, initial.type, [initial]);
  return builder.spirv(initial.kind === 'int' && initial.value ? Op.SpecConstantTrue : Op.SpecConstantFalse, type, []);
}

/** The arguments are the SpecId and the default. */
function lowerSpecConstant(call: BuiltinCall): Value {
  const id = call.arg(0);
  if (id.kind !== 'int') call.refuse('its id must be a constant');
  const constant = specConstant(call, call.type, call.arg(1));
  if (constant.kind === 'instruction') {
    constant.decorations = [{ decoration: Decoration.SpecId, operands: [Number(id.value)] }];
  }
  return constant;
}

/** These make up a module, and mean nothing as a call. */
const STRUCTURAL_CLASSES: readonly (OpClass | undefined)[] = [
  OpClass.Debug,
  OpClass.Extension,
  OpClass.ModeSetting,
  OpClass.TypeDeclaration,
  OpClass.Function,
  OpClass.Annotation,
];

function lowerInstruction(call: BuiltinCall, entry: GrammarEntry, postfix: string): Value {
  const op: Op = entry.value;
  const isBranching = op >= Op.Phi && op <= Op.ReturnValue;
  if (STRUCTURAL_CLASSES.includes(entry.class) || isBranching || op === Op.Variable) {
    call.refuse(`${entry.name} cannot be written as a call`);
  }
  if (op === Op.SpecConstant) return lowerSpecConstant(call);
  const result = call.core(op, call.type, operandsOf(call, op, postfix));
  const saturates = /_sat(_|$)/.test(postfix) && op !== Op.SatConvertSToU && op !== Op.SatConvertUToS;
  return decorateConversion(result, saturates, roundingModeIn(postfix));
}

/** The lane is an argument, or a postfix such as `_x`. */
function lowerVariable(call: BuiltinCall, builtIn: BuiltIn, postfix: string): Value {
  const lane = ['_x', '_y', '_z'].indexOf(postfix);
  const dimension = lane < 0 ? call.args[0] && call.arg(0, 'integer') : call.builder.constants.i32(lane);
  const isSize = isPerDimension(builtIn) && /Size$|^Num/.test(enumerants(OperandKind.BuiltIn).nameOf(builtIn));
  return lowerBuiltInCall(call, builtIn, dimension, Number(isSize));
}

function extendedLowering(name: string): Lowering {
  const bare = name.replace(/_R[a-z].*|_rt[ezpn]$/, '');
  const opcode = OPENCL_STD.named(bare)?.value;
  return (call) =>
    opcode === undefined
      ? call.refuse(`OpenCL.std has no instruction '${bare}'`)
      : call.extended(opcode, call.type, splatScalars(call, opcode));
}

/** Undefined if the name is not of this kind. No instruction starts with a small letter, so such a name is a user's. */
export function spirvFriendlyLowering({ name }: Signature): Lowering | undefined {
  if (name.startsWith('__builtin_spirv_')) return smallFloatLowering(name);
  if (name.startsWith('__spirv_ocl_')) return extendedLowering(name.slice('__spirv_ocl_'.length));
  const match = /^(?:__spirv_|cl::__spirv::Op)([A-Z][A-Za-z0-9]*)(.*)/.exec(name);
  if (!match) return undefined;
  const [, stem, postfix] = match;
  const special = VENDOR_FUNCTIONS.get(stem);
  if (special) return special;
  const entry = INSTRUCTIONS.named(`Op${stem}`);
  if (entry) return (call) => lowerInstruction(call, entry, postfix);
  const variable = enumerants(OperandKind.BuiltIn).named(stem.replace(/^BuiltIn/, ''));
  if (variable) return (call) => lowerVariable(call, variable.value, postfix);
  return (call) => call.refuse(`SPIR-V has no instruction or built-in variable '${stem}'`);
}
