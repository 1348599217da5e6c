// NVVM's `wmma` intrinsics, whose fragments have no documented layout. Where the device has cooperative matrices of the shape, a
// fragment holds their components, and elsewhere it has the layout of `mma`.
import { AddressSpace } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { buildWarp, WarpOperation } from '../../../ir/warp.ts';
import type { Lowering } from '../../import/call.ts';
import { resultOf } from './calls.ts';
import {
  type Filled,
  hasMatrices,
  loadMatrix,
  multiplyMatrices,
  type Placement,
  storeMatrix,
} from './cooperative-matrices.ts';
import { Fragment, type Held, multiplyFragments, type Role, type Shape, shapeOf } from './fragments.ts';
import { Operation, registerSource } from './operation.ts';
import type { PtxType } from './types.ts';

const OPERANDS = /^(b?f16|[su]8|tf32|f64)$/;
const SUMS = /^(f16|[sf]32|f64)$/;
const USUAL_SHAPES = /^(m16n16|m32n8|m8n32)k16$/;
/** An operand of halves has this many elements in any shape, and so repeats some. */
const HALVES_IN_OPERAND = 16;

function shapeFor(op: Operation, { name }: PtxType): Shape {
  if (name === 'f32') return shapeOf(op, /^(m16n16|m32n8|m8n32)k16$|^m16n16k8$/);
  return shapeOf(op, name === 'f64' ? /^m8n8k4$/ : name === 'tf32' ? /^m16n16k8$/ : USUAL_SHAPES);
}

function elementCount({ role, type, share }: Fragment): number {
  return role !== 'c' && type.name === 'f16' ? HALVES_IN_OPERAND : share;
}

/** How many of a fragment's elements a cooperative matrix may hold. NVIDIA's lanes never repeat one another's. */
function roomFor({ machine }: Operation, fragment: Fragment): number {
  return machine.environment.isNvidia ? fragment.share : elementCount(fragment);
}

function registerCount(fragment: Fragment): number {
  return elementCount(fragment) / fragment.perRegister;
}

/** An intrinsic has a fragment's registers in a row, among its other arguments. */
function held(op: Operation, fragment: Fragment, first: number): Held {
  const type = fragment.registerType(op.builder);
  return [fragment, Array.from({ length: registerCount(fragment) }, (_, index) => op.value(first + index, type))];
}

/** Sums of floats go with operands of halves or of bfloats, so a module that has the latter does without in that shape. */
function isCooperative(op: Operation, shape: Shape, { name }: PtxType): boolean {
  const ofBfloats = new RegExp(`^llvm.nvvm.wmma.m${shape.m}n${shape.n}k${shape.k}.*bf16`);
  const isOffered = /^f(16|32)$/.test(name) && hasMatrices(op.machine.environment, shape);
  return isOffered && !op.builder.module.functions.some((fn) => ofBfloats.test(fn.name));
}

function placementOf(op: Operation, { rows, columns }: Fragment, strideIndex: number): Placement {
  const isRowMajor = op.required('row', 'col') === 'row';
  const dense = op.builder.constants.i32(isRowMajor ? columns : rows);
  const stride = op.sources.length > strideIndex ? op.word(strideIndex) : dense;
  return { pointer: op.pointer(0, AddressSpace.Generic), stride, isRowMajor };
}

function elementPointers(op: Operation, fragment: Fragment, { pointer, stride, isRowMajor }: Placement): Value[] {
  const { builder } = op;
  const step = (base: Value, place: readonly (Value | number)[]): Value => {
    const [major, minor] = isRowMajor ? place : place.toReversed();
    return builder.gep(fragment.type.ir, base, [builder.add(builder.mul(stride, major), minor)]);
  };
  const start = step(pointer, fragment.offsetOfLane(op));
  return Array.from({ length: fragment.share }, (_, index) => step(start, fragment.originOf(index)));
}

/** Emulated lanes do not run in step, and one touches elements that others have just written or will read. */
function synchronize({ builder }: Operation): void {
  buildWarp(builder, WarpOperation.Sync, -1);
}

function loadElements(op: Operation, fragment: Fragment, placement: Placement): Value[] {
  synchronize(op);
  return elementPointers(op, fragment, placement).map((pointer) => op.builder.load(fragment.type.ir, pointer));
}

function storeElements(op: Operation, [fragment, elements]: Filled, placement: Placement): void {
  synchronize(op);
  for (const [at, pointer] of elementPointers(op, fragment, placement).entries())
    op.builder.store(elements[at], pointer);
  synchronize(op);
}

function load(op: Operation): Value[] {
  const { builder } = op;
  const role = op.required<Role>('a', 'b', 'c');
  const type = op.type(role === 'c' ? SUMS : OPERANDS);
  const shape = shapeFor(op, type);
  const fragment = new Fragment(shape, role, type);
  const placement = placementOf(op, fragment, 1);
  const length = elementCount(fragment);
  const elements = isCooperative(op, shape, type)
    ? loadMatrix(builder, fragment, placement, roomFor(op, fragment))
    : loadElements(op, fragment, placement);
  const repeated = Array.from({ length }, (_, index) => elements[index % elements.length]);
  return fragment.toRegisters(builder, repeated);
}

function store(op: Operation): Value[] {
  const { builder } = op;
  op.required('d');
  const type = op.type(SUMS);
  const shape = shapeFor(op, type);
  const [fragment, registers] = held(op, new Fragment(shape, 'c', type), 1);
  const filled: Filled = [fragment, fragment.toElements(builder, registers)];
  const placement = placementOf(op, fragment, 1 + registers.length);
  if (isCooperative(op, shape, type)) storeMatrix(builder, filled, placement);
  else storeElements(op, filled, placement);
  return [];
}

/** The layouts only say how the operands were loaded. */
function multiply(op: Operation): Value[] {
  const { builder } = op;
  const types = [SUMS, OPERANDS, OPERANDS, SUMS].map((allowed, index) => op.type(allowed, index));
  const shape = shapeFor(op, types[1]);
  op.matching(/^(row|col)$/);
  const [d, ...fragments] = (['c', 'a', 'b', 'c'] as const).map((role, at) => new Fragment(shape, role, types[at]));
  const starts = [0, registerCount(fragments[0]), registerCount(fragments[0]) + registerCount(fragments[1])];
  const operands = fragments.map((fragment, index) => held(op, fragment, starts[index]));
  const [a, b, c] = operands.map(([fragment, all]): Held => [fragment, all.slice(0, fragment.registerCount)]);
  const filled = (): Filled[] =>
    operands.map(([fragment, all]) => [fragment, fragment.toElements(builder, all).slice(0, roomFor(op, fragment))]);
  const sums = isCooperative(op, shape, types[1])
    ? multiplyMatrices(builder, d, filled())
    : multiplyFragments(op, d, a, b, c);
  return d.toRegisters(builder, sums);
}

const ACTIONS = new Map(Object.entries({ load, store, mma: multiply }));

/** The types of the result, both operands and the addend. An intrinsic's name has only those that may vary. */
function typesOfProduct(names: readonly string[]): string[] {
  const [first, addend] = names;
  const sum = first === 'f64' ? first : first.endsWith('8') ? 's32' : 'f32';
  return addend ? [first, 'f16', 'f16', addend] : [sum, first, first, sum];
}

/** `name` is what follows `llvm.nvvm.wmma.`, such as `m16n16k16.load.a.row.stride.f16.p0`. */
export function wmmaLowering(name: string): Lowering {
  const [shape, action, ...rest] = name.split('.').filter((part) => !/^p\d/.test(part));
  const isType = (part: string): boolean => OPERANDS.test(part) || SUMS.test(part);
  const named = rest.filter(isType);
  const modifiers = rest.filter((part) => !isType(part) && part !== 'stride');
  const types = action === 'mma' && named.length > 0 ? typesOfProduct(named) : named;
  return (call) => {
    const op = new Operation(call, ['wmma', shape, ...modifiers, ...types].join('.'));
    const semantics = ACTIONS.get(action) ?? call.refuse('it is no load, store or product');
    op.sources = call.args.map(registerSource);
    const results = semantics(op);
    op.finish();
    return resultOf(call, results);
  };
}
