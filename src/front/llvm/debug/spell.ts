// Spells a module's debug information as LLVM 17 does, which the later ones read too: with `!dbg`, and with calls of
// debug intrinsics. Afterwards the module is fit only to be written.
import { placeVariables, subprogramOfCode } from '../../../analysis/variable-locations.ts';
import type { Metadata, MetadataNode } from '../../../ir/annotation.ts';
import { bitsOf, isDefinition, outermostSubprogram } from '../../../ir/debug-entries.ts';
import { fragmentOf, withoutFragment } from '../../../ir/debug-expression.ts';
import { type DebugEntry, type DebugInfo, debugLocationOf, type VariableRecord } from '../../../ir/debug-info.ts';
import { Instruction } from '../../../ir/instruction.ts';
import { declareIntrinsic, type IrFunction, type Module } from '../../../ir/module.ts';
import { CallingConvention, Opcode } from '../../../ir/opcode.ts';
import type { MetadataValue, Value } from '../../../ir/value.ts';
import { DEBUG_UNITS } from '../normalize.ts';
import { DebugNodes } from './nodes.ts';

export class DebugSpeller {
  private readonly module: Module;
  private readonly nodes: DebugNodes;
  private readonly claimed = new Set<DebugEntry>();
  private readonly expressions = new Map<string, MetadataNode>();
  private readonly intrinsics = new Map<string, IrFunction>();

  /** Spells all but the bodies. */
  constructor(module: Module, info: DebugInfo) {
    this.module = module;
    this.nodes = new DebugNodes(module);
    module.namedMetadata.set(
      DEBUG_UNITS,
      info.units.map((unit) => this.nodes.nodeOf(unit)),
    );
    for (const [global, entry] of info.globals)
      if (global.kind === 'variable') global.metadata.set('dbg', this.nodes.nodeOf(entry));
  }

  spellBody(fn: IrFunction): void {
    const subprogram = subprogramOfCode(this.module, fn);
    if (!subprogram || !isDefinition(subprogram) || this.claimed.has(subprogram)) return;
    this.claimed.add(subprogram);
    fn.metadata.set('dbg', this.nodes.nodeOf(subprogram));
    const records = placeVariables(this.module, fn);
    const isOwn = (place: DebugEntry | undefined): place is DebugEntry =>
      place !== undefined && outermostSubprogram(place) === subprogram;
    const noLine: DebugEntry = { kind: 'Location', scope: subprogram };
    for (const block of fn.blocks) {
      block.instructions = block.instructions.flatMap((instruction) => {
        const place = debugLocationOf(instruction)?.place;
        // LLVM wants a place for every call that it might inline.
        if (isOwn(place) || instruction.op === Opcode.Call) this.locate(instruction, isOwn(place) ? place : noLine);
        const own = (records.get(instruction) ?? []).filter((record) => isOwn(record.place));
        return [...own.flatMap((record) => this.callOf(record)), instruction];
      });
    }
  }

  private locate(instruction: Instruction, place: DebugEntry): void {
    instruction.metadata = new Map(instruction.metadata).set('dbg', this.nodes.nodeOf(place));
  }

  /** None for a record that LLVM's verifier would refuse. */
  private callOf({ variable, operations, value, isAddress, place }: VariableRecord): Instruction[] {
    const { types, constants } = this.module;
    const [[, start, size] = [0, 0, 0]] = fragmentOf(operations);
    const bits = bitsOf(variable.type) || Number.POSITIVE_INFINITY;
    if (start + size > bits || (isAddress && value?.type.kind !== 'pointer')) return [];
    const spelled = size === bits ? withoutFragment(operations) : operations;
    const key = spelled.join();
    const expression = this.expressions.get(key) ?? this.nodes.nodeOf({ kind: 'Expression', operations: spelled });
    this.expressions.set(key, expression);
    const wrap = (metadata: Metadata): MetadataValue => ({
      kind: 'metadata',
      type: types.simple('metadata'),
      metadata,
    });
    const wrapped: Value = { ...wrap(null), value: value ?? constants.poison(types.i32) };
    const callee = this.intrinsic(isAddress ? 'llvm.dbg.declare' : 'llvm.dbg.value');
    const call = new Instruction(Opcode.Call, types.void, [
      wrapped,
      wrap(this.nodes.nodeOf(variable)),
      wrap(expression),
      callee,
    ]);
    call.elementType = callee.functionType;
    this.locate(call, place);
    return [call];
  }

  private intrinsic(name: string): IrFunction {
    const { module, intrinsics } = this;
    const { types } = module;
    const metadata = types.simple('metadata');
    const type = types.function(types.void, [metadata, metadata, metadata]);
    const fn = intrinsics.get(name) ?? declareIntrinsic(module, name, type);
    fn.callingConvention = CallingConvention.C;
    intrinsics.set(name, fn);
    return fn;
  }
}
