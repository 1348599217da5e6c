// Turns a kernel's texture and surface objects, which are integers in CUDA, into images. A texture also needs a
// sampler, which becomes the next argument. The accesses are calls that include/volute/textures.h makes.

import { withCallers } from '../../analysis/calls.ts';
import type { Builder } from '../../ir/builder.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { declareIntrinsic } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import type { TargetType, Type } from '../../ir/type.ts';
import { type Argument, newArgument, type Value } from '../../ir/value.ts';
import { removeDeadCode } from '../../passes/optimize/dead-code.ts';
import { Inliner } from '../../passes/optimize/inline.ts';
import { promoteAllocas } from '../../passes/optimize/promote.ts';
import { simplify } from '../../passes/optimize/simplify.ts';
import { isExported, removeUnusedGlobals } from '../../passes/optimize/unused-globals.ts';
import { mangle } from '../builtins/mangle.ts';
import type { MangledType } from '../builtins/mangled-type.ts';
import { opaqueTypeNamed, openClNamesOf, SAMPLER } from '../builtins/opaque-types.ts';

const ACCESS = /^__volute_image_(sample|read|write|extent)(?:_(f|i|ui))?$/;

/** OpenCL's name, the lanes of its coordinates, and the queries that bound them. */
const SHAPES = [
  { name: 'image1d', lanes: 1, bounds: ['width'] },
  { name: 'image2d', lanes: 2, bounds: ['width', 'height'] },
  { name: 'image3d', lanes: 4, bounds: ['width', 'height', 'depth'] },
  { name: 'image1d_array', lanes: 2, bounds: ['width', 'array_size'] },
  { name: 'image2d_array', lanes: 4, bounds: ['width', 'height', 'array_size'] },
  { name: 'image1d_buffer', lanes: 1, bounds: ['width'] },
] as const;

interface Access {
  readonly kind: string;
  /** The suffix of OpenCL's function. */
  readonly channel: string;
  readonly handle: Argument;
  readonly shape: (typeof SHAPES)[number];
}

interface Image {
  readonly shape: Access['shape'];
  readonly kinds: Set<string>;
}

export function hasTextures({ functions }: Module): boolean {
  return functions.some(({ name }) => ACCESS.test(name));
}

function accessOf(instruction: Instruction, fn: IrFunction): Access | undefined {
  const [, kind, channel] = ACCESS.exec(calledFunction(instruction)?.name ?? '') ?? [];
  if (!kind) return undefined;
  const [handle, number] = instruction.operands;
  if (!fn.isKernel || handle.kind !== 'argument') {
    unsupported(
      "a texture or surface object must be one of the kernel's own arguments, not loaded or chosen at run time",
    );
  }
  const shape = number?.kind === 'int' ? SHAPES[number.signed] : undefined;
  const isWellFormed = shape && instruction.operands.length === (kind === 'extent' ? 3 : 5);
  return isWellFormed ? { kind, channel, handle, shape } : unsupported('this is no access that textures.h makes');
}

function findImages(module: Module, fn: IrFunction): Map<Value, Image> {
  const images = new Map<Value, Image>();
  rewriteFunction(module, fn, (instruction) => {
    const access = accessOf(instruction, fn);
    if (!access) return undefined;
    const { handle, shape, kind } = access;
    const image = images.get(handle) ?? { shape, kinds: new Set() };
    images.set(handle, image);
    image.kinds.add(kind);
    if (image.shape !== shape) unsupported(`'${handle.name}' is used both as ${image.shape.name} and as ${shape.name}`);
    if (image.kinds.has('sample') && image.kinds.has('write'))
      unsupported(`'${handle.name}' is both texture and surface`);
    return undefined;
  });
  return images;
}

/** Gives each sampled image's sampler. */
function retypeArguments({ types }: Module, kernel: IrFunction, images: Map<Value, Image>): Map<Value, Argument> {
  const samplers = new Map<Value, Argument>();
  kernel.arguments = kernel.arguments.flatMap((argument) => {
    const image = images.get(argument);
    if (!image) return [argument];
    const { shape, kinds } = image;
    const access = kinds.has('write') ? (kinds.has('read') ? 'rw' : 'wo') : 'ro';
    argument.type = opaqueTypeNamed(`ocl_${shape.name}_${access}`, types) as TargetType;
    if (!kinds.has('sample')) return [argument];
    const sampler = newArgument(types.target(SAMPLER), 0);
    sampler.name = argument.name && `${argument.name}_sampler`;
    samplers.set(argument, sampler);
    return [argument, sampler];
  });
  for (const [index, argument] of kernel.arguments.entries()) argument.id = index;
  kernel.functionType = types.function(
    types.void,
    kernel.arguments.map(({ type }) => type),
  );
  return samplers;
}

function mangledType(type: Type): MangledType {
  if (type.kind === 'target') return { kind: 'named', name: openClNamesOf(type)?.mangled ?? '' };
  if (type.kind === 'vector') return { kind: 'vector', length: type.length, element: mangledType(type.element) };
  return { kind: 'scalar', code: type.kind === 'float' ? 'f' : 'i' };
}

function callOpenCl(builder: Builder, name: string, result: Type, args: readonly Value[]): Value {
  const parameters = args.map(({ type }) => type);
  const symbol = mangle(name, parameters.map(mangledType));
  return builder.call(declareIntrinsic(builder.module, symbol, builder.types.function(result, parameters)), args);
}

function lowerAccess(builder: Builder, { type, operands }: Instruction, access: Access, sampler?: Value): Value {
  const { kind, channel, handle, shape } = access;
  const { i32, i64 } = builder.types;
  if (kind === 'extent') {
    const bounds = shape.bounds.map((bound) =>
      builder.resize(callOpenCl(builder, `get_image_${bound}`, bound === 'array_size' ? i64 : i32, [handle]), i32),
    );
    return builder.compose(
      type,
      [0, 1, 2, 3].map((lane) => bounds[lane] ?? builder.constants.i32(1)),
    );
  }
  const [, , quad, texel] = operands;
  const at =
    shape.lanes === 1 ? builder.extract(quad, 0) : shape.lanes === 2 ? builder.shuffle(quad, quad, [0, 1]) : quad;
  if (kind === 'write') return callOpenCl(builder, `write_image${channel}`, type, [handle, at, texel]);
  return callOpenCl(
    builder,
    `read_image${channel}`,
    type,
    sampler && kind === 'sample' ? [handle, sampler, at] : [handle, at],
  );
}

function importImagesOf(module: Module, fn: IrFunction): void {
  const known = module.problems.length;
  const images = findImages(module, fn);
  if (module.problems.length > known) return;
  const samplers = retypeArguments(module, fn, images);
  rewriteFunction(module, fn, (instruction, builder) => {
    const access = accessOf(instruction, fn);
    if (access) return lowerAccess(builder, instruction, access, samplers.get(access.handle));
    const isMisused = instruction.operands.some((operand) => images.has(operand));
    return isMisused
      ? unsupported('a texture or surface object can only be read or written, not used as a number')
      : undefined;
  });
}

/** An object shows which argument it is only once the functions that it passes through are inlined. */
export function importTextures(module: Module): void {
  const isAccessor = ({ name }: IrFunction): boolean => ACCESS.test(name);
  const users = withCallers(module, module.functions.filter(isAccessor));
  const inliner = new Inliner(module, (fn) => users.has(fn));
  for (const fn of users) if (fn.isKernel) inliner.inlineInto(fn);
  removeUnusedGlobals(
    module,
    (global) => isExported(global) && (global.kind !== 'function' || global.isKernel || !users.has(global)),
  );
  for (const fn of module.definitions.filter((each) => users.has(each))) {
    promoteAllocas(module, fn);
    simplify(module, fn);
    removeDeadCode(fn);
    importImagesOf(module, fn);
  }
}
