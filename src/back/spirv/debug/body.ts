// Writes the scopes, the lines and the variables' locations between one function's instructions.
import { nowhere, type PlacedRecords } from '../../../analysis/variable-locations.ts';
import type { Constant } from '../../../ir/constant.ts';
import { bitsOf, outermostSubprogram } from '../../../ir/debug-entries.ts';
import {
  DwarfOp,
  fragmentOf,
  LAST_STANDARD_OPERATION,
  type Operation,
  operationKind,
  withoutAddressSpace,
  withoutFragment,
  withoutTruncation,
} from '../../../ir/debug-expression.ts';
import { type DebugEntry, debugLocationOf, type VariableRecord } from '../../../ir/debug-info.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { scalarOf } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import { LIMITS } from '../../../support/limits.ts';
import type { FunctionEmitter } from '../function-emitter.ts';
import type { ModuleEmitter } from '../module-emitter.ts';
import { DebugOp } from './codes.ts';
import type { ModuleDescriber } from './module.ts';

/** 0 for one that would bring the module a type, and so perhaps a capability, that its code does without. */
function constantId(owner: ModuleEmitter, value: Value): Id {
  const { registry } = owner;
  const scalar = scalarOf(value.type);
  const isNumeric = scalar.kind === 'int' || (scalar.kind === 'float' && scalar.bits > 16);
  const isPlain = (each: Value): boolean => each.kind === 'int' || each.kind === 'float' || each.kind === 'null';
  const isWhole = value.kind === 'composite' ? isNumeric && value.elements.every(isPlain) : isPlain(value);
  if (!isWhole) return 0;
  if (isNumeric && owner.hasType(value.type)) return owner.constantId(value as Constant);
  if (value.kind === 'float' && value.type.bits === 32) return registry.floatBits(registry.floatType(32), value.bits);
  const bits = value.kind === 'int' ? value.value : value.kind === 'float' ? value.bits : undefined;
  if (bits !== undefined && bits < 2n ** 32n) return registry.u32(Number(bits));
  return value.kind === 'null' && value.type.kind === 'pointer' ? registry.u32(0) : 0;
}

export class BodyDescriber {
  private readonly module: ModuleDescriber;
  private readonly subprogram: DebugEntry;
  private readonly records: PlacedRecords;
  /** Where the code has been put in nested statements: the values of those that are open, and of those that have ended. */
  private readonly marked: Instruction[] = [];
  private readonly hidden = new Set<Value>();
  /** The operands of the last instruction of either kind in this block. */
  private scope = '';
  private line = '';
  private hasStarted = false;

  constructor(module: ModuleDescriber, subprogram: DebugEntry, records: PlacedRecords) {
    this.module = module;
    this.subprogram = subprogram;
    this.records = records;
  }

  /** Neither a scope nor a line carries over into a block. */
  startBlock(): void {
    this.scope = this.line = '';
  }

  get valueCount(): number {
    return this.marked.length;
  }

  /** At the end of a nested statement, whose values cannot be used outside it. */
  hideValuesAfter(count: number): void {
    for (const value of this.marked.splice(count)) if (value.op !== Opcode.Alloca) this.hidden.add(value);
  }

  /** Writes what stands before the instruction. */
  mark(emitter: FunctionEmitter, instruction: Instruction): void {
    const { module, subprogram } = this;
    if (!this.hasStarted && module.out.isNonSemantic) {
      const operands = [module.reserve(subprogram), emitter.owner.functionId(emitter.fn)];
      module.out.writeIn(emitter.body, DebugOp.FunctionDefinition, operands);
    }
    this.hasStarted = true;
    for (const record of this.records.get(instruction) ?? []) {
      if (this.moveTo(emitter, record.place)) this.writeRecord(emitter, record);
    }
    const place = debugLocationOf(instruction)?.place;
    if (place) this.moveTo(emitter, place);
    // LLVM wants a scope for every call that it might inline.
    if (!this.scope && instruction.op === Opcode.Call) this.moveTo(emitter, { kind: 'Location', scope: subprogram });
    this.marked.push(instruction);
  }

  /** Says whether the place lies in this function. */
  private moveTo({ body }: FunctionEmitter, place: DebugEntry): boolean {
    if (outermostSubprogram(place) !== this.subprogram) return false;
    const { module } = this;
    const { out } = module;
    const { line, column, inlinedAt } = place;
    const scope = place.scope as DebugEntry;
    const scopes = [module.reserve(scope), ...(inlinedAt ? [module.reserve(inlinedAt)] : [])];
    if (this.scope !== scopes.join()) out.writeIn(body, DebugOp.Scope, scopes);
    this.scope = scopes.join();
    const source = out.source(scope.file);
    const key = line ? `${source.id} ${line} ${column}` : '';
    if (key === this.line) return true;
    this.line = key;
    if (!line && out.isNonSemantic) out.writeIn(body, DebugOp.NoLine, []);
    else if (!line) body.effect(Op.NoLine);
    else {
      const [row, start] = out.position(scope.file, line, column);
      if (out.isNonSemantic) out.writeIn(body, DebugOp.Line, [source.id, row, row, start, start]);
      else body.effect(Op.Line, out.text(source.path), row, start);
    }
    return true;
  }

  private writeRecord(emitter: FunctionEmitter, record: VariableRecord): void {
    const { out } = this.module;
    const { registry } = emitter.owner;
    const { variable, value, isAddress } = record;
    const id = value ? this.valueId(emitter, value) : 0;
    const isDeclared = isAddress && id !== 0 && (value?.kind === 'argument' || emitter.body.hasVariable(id));
    const operations = this.operationsOf(record, isAddress && !isDeclared);
    const expression = this.expressionId(operations);
    if (value && (id === 0 || expression === 0)) this.writeRecord(emitter, nowhere(record));
    else if (expression !== 0) {
      const operands = [this.module.reserve(variable), id || registry.undef(registry.intType(32)), expression];
      out.writeIn(emitter.body, isDeclared ? DebugOp.Declare : DebugOp.Value, operands);
    }
  }

  private valueId(emitter: FunctionEmitter, value: Value): Id {
    if (value.kind !== 'instruction' && value.kind !== 'argument') return constantId(emitter.owner, value);
    return this.hidden.has(value) ? 0 : emitter.knownId(value);
  }

  /** In SPIR-V the type of a pointer says its address space. */
  private operationsOf({ operations, variable }: VariableRecord, isLoaded: boolean): readonly Operation[] {
    const own = withoutAddressSpace(withoutTruncation(operations, bitsOf(variable.type)));
    return isLoaded ? [...withoutFragment(own), [DwarfOp.Deref], ...fragmentOf(own)] : own;
  }

  /** 0 if the set cannot say it. */
  private expressionId(operations: readonly Operation[]): Id {
    const { out, allowsExtraOperations } = this.module;
    const rows = operations.map(([code, ...operands]) => [operationKind(code)?.spirv ?? Number.NaN, ...operands]);
    const fits = (row: readonly number[]): boolean =>
      row.every((word) => word < 2 ** 32) && (row[0] <= LAST_STANDARD_OPERATION || allowsExtraOperations);
    if (!rows.every(fits) || rows.length > LIMITS.nesting) return 0;
    const ids = rows.map((row) =>
      out.share(
        DebugOp.Operation,
        row.map((word) => out.number(word)),
      ),
    );
    return out.share(DebugOp.Expression, ids);
  }
}
