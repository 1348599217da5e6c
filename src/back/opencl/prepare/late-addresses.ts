// Some addresses cannot stand in an initializer: SPIR-V has no way for globals to point to one another in a cycle, and
// PoCL loses the address of a writable global inside an aggregate. The first kernel that runs writes those instead.
// Each word holds a marker until then and is swapped atomically, so a slow work-item cannot undo a later store.

import { collectGlobals } from '../../../analysis/uses.ts';
import { Builder } from '../../../ir/builder.ts';
import type { Constant } from '../../../ir/constant.ts';
import { buildIf } from '../../../ir/control.ts';
import { Instruction } from '../../../ir/instruction.ts';
import { alignmentAt } from '../../../ir/layout.ts';
import { type GlobalValue, GlobalVariable, type IrFunction, type Module } from '../../../ir/module.ts';
import { Opcode, Ordering, Predicate } from '../../../ir/opcode.ts';
import { AddressSpace } from '../../../ir/type.ts';
import { initializerGroups } from '../references.ts';

const MARKER = 0x5ca1ab1fn;

interface Slot {
  readonly holder: GlobalVariable;
  readonly offset: number;
  readonly address: Constant;
}

function ordered(instruction: Instruction, ordering: Ordering): Instruction {
  instruction.atomic = { ordering, failureOrdering: ordering, scope: 'device' };
  instruction.align = 4;
  return instruction;
}

function isInGlobalMemory({ type }: GlobalVariable): boolean {
  return type.addressSpace !== AddressSpace.Constant && type.addressSpace !== AddressSpace.Local;
}

/** Gives the constant with a marker in place of each address that names one of `late`. */
function withMarkers(module: Module, slot: Slot, late: ReadonlySet<GlobalValue>, slots: Slot[]): Constant {
  const { layout, constants, types } = module;
  const { holder, offset, address } = slot;
  if (address.kind === 'composite') {
    const parts = address.elements.map((part, index) =>
      withMarkers(
        module,
        { holder, offset: offset + layout.offsetOf(address.type, index), address: part },
        late,
        slots,
      ),
    );
    return constants.composite(address.type, parts);
  }
  if (address.kind !== 'variable' && address.kind !== 'expression') return address;
  const named = new Set<GlobalValue>();
  collectGlobals(address, named);
  const bits = layout.bitsOf(address.type);
  const isScalar = address.type.kind === 'pointer' || address.type.kind === 'int';
  const isAligned = alignmentAt(holder.align || layout.alignOf(holder.valueType), offset) >= 4;
  if (!isScalar || !isAligned || (bits !== 32 && bits !== 64) || ![...named].some((one) => late.has(one)))
    return address;
  slots.push(slot);
  const marker = constants.int(types.int(bits), (MARKER << 32n) | MARKER);
  return address.type.kind === 'int' ? marker : constants.expression(Opcode.IntToPtr, address.type, [marker]);
}

function writeSlot(builder: Builder, { holder, offset, address }: Slot): void {
  const { types, constants, module } = builder;
  const bits = module.layout.bitsOf(address.type);
  const number = builder.cast(Opcode.PtrToInt, address, types.int(bits));
  for (let shift = 0; shift < bits; shift += 32) {
    const word = builder.resize(builder.lshr(number, shift), types.i32);
    const operands = [builder.offsetPointer(holder, offset + shift / 8), constants.int(types.i32, MARKER), word];
    ordered(builder.emit(Opcode.CmpXchg, types.struct([types.i32, types.i1]), operands), Ordering.Monotonic);
  }
}

function buildInitializer(module: Module, slots: readonly Slot[]): IrFunction {
  const { types, constants } = module;
  const done = new GlobalVariable('volute.addresses.written', types.pointer(AddressSpace.Global), types.i32);
  done.initializer = constants.i32(0);
  done.linkage = 'internal';
  module.variables.push(done);
  const fn = module.addFunction('volute.addresses.write', types.function(types.void, []));
  fn.linkage = 'internal';
  const builder = new Builder(module, fn);
  const isDone = ordered(builder.load(types.i32, done), Ordering.Acquire);
  buildIf(builder, builder.compare(Predicate.Eq, isDone, 0), () => {
    for (const slot of slots) writeSlot(builder, slot);
    ordered(builder.store(constants.i32(1), done), Ordering.Release);
  });
  builder.ret();
  return fn;
}

export function hasAddressesInInitializers({ variables }: Module): boolean {
  const found = new Set<GlobalValue>();
  for (const { initializer } of variables.filter(isInGlobalMemory)) if (initializer) collectGlobals(initializer, found);
  return found.size > 0;
}

/** Runs before atomics and constant expressions are lowered. */
export function writeAddressesLate(module: Module): void {
  const kernels = module.definitions.filter((fn) => fn.isKernel);
  if (kernels.length === 0) return;
  const late = new Set<GlobalValue>(module.variables.filter((one) => isInGlobalMemory(one) && !one.isConstant));
  const slots: Slot[] = [];
  for (const { variables, isCycle } of initializerGroups(module.variables)) {
    const holders = variables.filter(isInGlobalMemory);
    if (isCycle) for (const holder of holders) late.add(holder);
    for (const holder of holders) {
      // Another module's kernels may read an exported holder first, so that is done only where nothing else can be.
      if (!holder.initializer || !(isCycle || holder.isModuleLocal)) continue;
      const count = slots.length;
      const whole = { holder, offset: 0, address: holder.initializer };
      const marked = withMarkers(module, whole, late, slots);
      if (slots.length === count) continue;
      holder.initializer = marked;
      holder.isConstant = false;
      late.add(holder);
    }
  }
  if (slots.length === 0) return;
  const initializer = buildInitializer(module, slots);
  for (const kernel of kernels) {
    const call = new Instruction(Opcode.Call, module.types.void, [initializer]);
    call.elementType = initializer.functionType;
    kernel.blocks[0].instructions.unshift(call);
  }
}
