// The order of a module's sections, and the shape of functions and blocks. It finds the functions for later rules.
import { LinkageType, Op, OpClass, StorageClass } from '../../spirv/enums.generated.ts';
import { declaresConstant, declaresType, instructionOf } from '../../spirv/grammar.ts';
import type { Id } from '../../spirv/words.ts';
import type { Context } from './context.ts';

/** `first` and `last` index `SpirvModule.instructions`: the label and the terminator. */
export interface Block {
  readonly id: Id;
  readonly first: number;
  last: number;
}

export interface FunctionBody {
  readonly id: Id;
  readonly at: number;
  /** The offset of OpFunctionEnd. */
  end: number;
  readonly blocks: Block[];
}

const SECTIONS: readonly (readonly [name: string, ops: readonly Op[]])[] = [
  ['capabilities', [Op.Capability, Op.ConditionalCapabilityINTEL]],
  ['extensions', [Op.Extension, Op.ConditionalExtensionINTEL]],
  ['imports of instruction sets', [Op.ExtInstImport]],
  ['memory model', [Op.MemoryModel, Op.SamplerImageAddressingModeNV]],
  ['entry points', [Op.EntryPoint, Op.ConditionalEntryPointINTEL]],
  ['execution modes', [Op.ExecutionMode, Op.ExecutionModeId]],
  ['strings and sources', [Op.String, Op.Source, Op.SourceContinued, Op.SourceExtension]],
  ['names', [Op.Name, Op.MemberName]],
  ['OpModuleProcessed', [Op.ModuleProcessed]],
  ['decorations', []],
  [
    'types, constants and global variables',
    [Op.TypeForwardPointer, Op.TypeStructContinuedINTEL, Op.AsmTargetINTEL, Op.AsmINTEL],
  ],
  ['functions', []],
];
const DECORATIONS = 9;
const GLOBALS = 10;
const FUNCTIONS = 11;
/** Among the globals or in a function. */
const EITHER = 12;

const ALIASING: readonly Op[] = [Op.AliasDomainDeclINTEL, Op.AliasScopeDeclINTEL, Op.AliasScopeListDeclINTEL];

const IN_EITHER: readonly Op[] = [
  Op.Line,
  Op.NoLine,
  Op.Undef,
  Op.PoisonKHR,
  Op.Variable,
  Op.UntypedVariableKHR,
  Op.ExtInst,
  Op.ExtInstWithForwardRefsKHR,
  ...ALIASING,
];

const TERMINATORS: ReadonlySet<Op> = new Set([
  Op.Branch,
  Op.BranchConditional,
  Op.Switch,
  Op.Return,
  Op.ReturnValue,
  Op.Unreachable,
  Op.Kill,
  Op.TerminateInvocation,
  Op.TerminateRayKHR,
  Op.IgnoreIntersectionKHR,
  Op.EmitMeshTasksEXT,
  Op.AbortKHR,
]);

function sectionOf(op: Op): number {
  const listed = SECTIONS.findIndex(([, ops]) => ops.includes(op));
  if (listed >= 0) return listed;
  if (IN_EITHER.includes(op)) return EITHER;
  if (instructionOf(op).class === OpClass.Annotation) return DECORATIONS;
  return declaresType(op) || declaresConstant(op) ? GLOBALS : FUNCTIONS;
}

/** Debug information and non-semantic instructions, which may stand where others may not. */
export function isAuxiliary({ module }: Context, at: number): boolean {
  const op = module.opcode(at);
  if (op !== Op.ExtInst && op !== Op.ExtInstWithForwardRefsKHR) return op === Op.Line || op === Op.NoLine;
  const name = module.extendedSets.get(module.words[at + 3])?.name ?? '';
  return name.startsWith('NonSemantic.') || name.includes('DebugInfo');
}

class LayoutChecker {
  readonly functions: FunctionBody[] = [];
  private readonly context: Context;
  private section = 0;
  private body: FunctionBody | undefined = undefined;
  private block: Block | undefined = undefined;
  /** The last opcode that was not auxiliary. */
  private previous = Op.Nop;

  constructor(context: Context) {
    this.context = context;
  }

  check(): void {
    const { context } = this;
    const { module } = context;
    const sections = new Map<Op, number>();
    for (let index = 0; index < module.instructions.length; index++) {
      const at = module.instructions[index];
      const op = module.opcode(at);
      if (!sections.has(op)) sections.set(op, sectionOf(op));
      const section = sections.get(op) ?? FUNCTIONS;
      if (!this.body) this.atModuleLevel(at, op, section);
      else if (section >= FUNCTIONS) this.inFunction(this.body, index, at, op);
      else context.fail(at, `this belongs among the ${SECTIONS[section][0]}, not in a function`);
    }
    if (this.body) context.fail(this.body.at, 'the function has no OpFunctionEnd');
    const models = module.all(Op.MemoryModel);
    if (models.length === 0) context.failModule('the module has no OpMemoryModel');
    if (models.length > 1) context.fail(models[1], 'a module has only one OpMemoryModel');
  }

  private atModuleLevel(at: number, op: Op, wanted: number): void {
    const { context } = this;
    if (wanted === EITHER && this.section === FUNCTIONS && isAuxiliary(context, at)) return;
    // Decorations may name these, so llvm-spirv puts them first.
    if (ALIASING.includes(op) && this.section <= GLOBALS) return;
    const section = wanted === EITHER ? GLOBALS : wanted;
    const isComputed = op === Op.ExtInst && !isAuxiliary(context, at);
    if (isComputed || (section === FUNCTIONS && op !== Op.Function)) context.fail(at, 'this must be inside a function');
    if (section < this.section) {
      context.fail(at, `the ${SECTIONS[section][0]} must come before the ${SECTIONS[this.section][0]}`);
    }
    if (isVariable(op) && context.words[at + 3] === StorageClass.Function) {
      context.fail(at, 'a variable outside a function cannot have storage class Function');
    }
    this.section = section;
    if (op === Op.Function) this.body = { id: context.words[at + 2], at, end: at, blocks: [] };
  }

  private inFunction(body: FunctionBody, index: number, at: number, op: Op): void {
    const { context, block } = this;
    if (op === Op.Line || op === Op.NoLine) return;
    if (op === Op.Function) context.fail(at, 'a function cannot be inside another');
    if (op === Op.Label || op === Op.FunctionEnd) {
      if (block) context.fail(at, `block %${block.id} has no terminator`);
      if (op === Op.FunctionEnd) this.closeFunction(body, at);
      else {
        this.block = { id: context.words[at + 1], first: index, last: index };
        body.blocks.push(this.block);
      }
    } else if (op === Op.FunctionParameter) {
      if (body.blocks.length > 0) context.fail(at, 'parameters must directly follow OpFunction');
    } else if (isAuxiliary(context, at)) return;
    else if (block) this.inBlock(body, block, index, op);
    else context.fail(at, 'this must be inside a block');
    this.previous = op;
  }

  private inBlock(body: FunctionBody, block: Block, index: number, op: Op): void {
    const { context, previous } = this;
    const at = context.module.instructions[index];
    if (op === Op.Phi && previous !== Op.Phi && previous !== Op.Label) {
      context.fail(at, 'OpPhi must come before the other instructions of its block');
    }
    if (isVariable(op)) {
      if (body.blocks.length > 1 || (previous !== Op.Label && !isVariable(previous))) {
        context.fail(at, "variables must be the first instructions of their function's first block");
      }
      if (context.words[at + 3] !== StorageClass.Function) {
        context.fail(at, 'a variable in a function must have storage class Function');
      }
    }
    if (!TERMINATORS.has(op)) return;
    block.last = index;
    this.block = undefined;
  }

  private closeFunction(body: FunctionBody, end: number): void {
    const { context, functions } = this;
    const isImported = context.annotations.linkageOf(body.id) === LinkageType.Import;
    if (isImported !== (body.blocks.length === 0)) {
      context.fail(
        body.at,
        isImported ? 'an imported function cannot have a body' : 'a function without a body must be imported',
      );
    }
    if (isImported && functions.at(-1)?.blocks.length) {
      context.fail(body.at, 'function declarations must come before function definitions');
    }
    body.end = end;
    functions.push(body);
    this.body = undefined;
  }
}

export function isVariable(op: Op): boolean {
  return op === Op.Variable || op === Op.UntypedVariableKHR;
}

export function checkLayout(context: Context): FunctionBody[] {
  const checker = new LayoutChecker(context);
  checker.check();
  return checker.functions;
}
