// Checks a module against the SPIR-V specification and a target. Each step relies on those before it.
// docs/spirv-tools.md lists the rules that are not checked.

import { Capability, Op, OperandKind } from '../../spirv/enums.generated.ts';
import { anyExtendedSet } from '../../spirv/extended-sets.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import { readModule } from '../../spirv/reader.ts';
import { type Diagnostic, VoluteError } from '../../support/diagnostic.ts';
import { resolveTarget, type TargetChoice } from '../../target/resolve.ts';
import { ARITHMETIC_RULES } from './arithmetic.ts';
import { checkBlockLayouts } from './block-layout.ts';
import { COMPOSITE_RULES } from './composites.ts';
import { Context, type Rule, type Rules } from './context.ts';
import { checkControlFlow } from './control-flow.ts';
import { cooperativeMatrixRules } from './cooperative-matrices.ts';
import { checkDecorations, DECORATION_RULES } from './decorations.ts';
import { checkEntryPoints } from './entry-points.ts';
import { checkExtendedInstruction } from './extended.ts';
import { FUNCTION_RULES } from './functions.ts';
import { checkIds } from './ids.ts';
import { IMAGE_RULES } from './images.ts';
import { checkLayout } from './layout.ts';
import { checkAlignments, MEMORY_RULES } from './memory.ts';
import { checkRequirements } from './requirements.ts';
import { checkScopesAndSemantics, SYNCHRONIZATION_RULES } from './synchronization.ts';
import { declareTypes } from './type-declarations.ts';

/** The default target is `spv1.6`. A preset takes any extension, unless `extensions` says which. */
export interface ValidateOptions extends TargetChoice {
  /** The input's name, for errors. */
  readonly file?: string;
  /** Vulkan's scalar block layout, in place of the standard ones. */
  readonly scalarBlockLayout?: boolean;
}

const RULES: Rules = [
  ...ARITHMETIC_RULES,
  ...COMPOSITE_RULES,
  ...DECORATION_RULES,
  ...FUNCTION_RULES,
  ...IMAGE_RULES,
  ...MEMORY_RULES,
  ...SYNCHRONIZATION_RULES,
  [[Op.ExtInst, Op.ExtInstWithForwardRefsKHR], checkExtendedInstruction],
];

const MAY_HAVE_SCOPE: readonly OperandKind[] = [
  OperandKind.IdScope,
  OperandKind.MemoryAccess,
  OperandKind.ImageOperands,
];

function rulesOf(op: Op, all: Rules): Rule[] {
  const rules = all.filter(([ops]) => ops.includes(op)).map(([, rule]) => rule);
  if (instructionOf(op).operands.some(({ kind }) => kind === OperandKind.MemoryAccess)) rules.unshift(checkAlignments);
  return instructionOf(op).operands.some(({ kind }) => MAY_HAVE_SCOPE.includes(kind))
    ? [...rules, checkScopesAndSemantics]
    : rules;
}

function checkInstructions(context: Context): void {
  const { module } = context;
  const hasMatrices = context.has(Capability.CooperativeMatrixKHR) || context.has(Capability.CooperativeMatrixNV);
  const all = hasMatrices ? [...cooperativeMatrixRules(), ...RULES] : RULES;
  const rulesByOpcode = new Map<Op, Rule[]>();
  for (let index = 0; index < module.instructions.length; index++) {
    const at = module.instructions[index];
    const op = module.opcode(at);
    let rules = rulesByOpcode.get(op);
    if (!rules) {
      rules = rulesOf(op, all);
      rulesByOpcode.set(op, rules);
    }
    if (op === Op.Function || op === Op.FunctionEnd) context.currentFunction = op === Op.Function ? at : 0;
    for (let rule = 0; rule < rules.length; rule++) rules[rule](context, at);
  }
}

/** What is wrong with a module: nothing if it is valid, else its first fault. Only an unknown target throws. */
export function validate(binary: Uint8Array, options: ValidateOptions = {}): readonly Diagnostic[] {
  const { file = '<input>', target = 'spv1.6', extensions, scalarBlockLayout = false } = options;
  const anyExtension = extensions === undefined && typeof target === 'string';
  const environment = resolveTarget({ target, extensions: anyExtension ? '+all' : extensions });
  try {
    const context = new Context(readModule(binary, file, anyExtendedSet), environment);
    const functions = checkLayout(context);
    checkIds(context);
    checkRequirements(context, anyExtension);
    declareTypes(context);
    checkDecorations(context);
    checkInstructions(context);
    checkControlFlow(context, functions);
    checkEntryPoints(context, functions);
    checkBlockLayouts(context, scalarBlockLayout);
    return [];
  } catch (error) {
    if (error instanceof VoluteError) return error.diagnostics;
    throw error;
  }
}
