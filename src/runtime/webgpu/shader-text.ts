// Fits a kernel's WGSL to one launch, without the compiler. It relies on forms that docs/webgpu-abi.md promises:
// a declaration is one line, an index holds no brackets, and a store is a line of its own.
import { KERNEL_HEADING, WGSL_REFLECTION_PREFIX } from '../../target/wgsl-module.ts';

/** A binding that names bytes of the same buffer as others, from `offset` on. */
export interface Sharer {
  readonly binding: number;
  readonly offset: number;
}

const ATOMIC = 'atomic<u32>';

/** What all kernels share, and then one kernel's own part. */
export function splitKernel(code: string, wgslName: string): [shared: string, own: string] {
  const [shared, ...kernels] = code.slice(0, code.lastIndexOf(WGSL_REFLECTION_PREFIX)).split(KERNEL_HEADING);
  return [shared, KERNEL_HEADING + kernels.find((text) => text.startsWith(`${wgslName}\n`))];
}

function declarationAt(binding: number, rest: string): RegExp {
  return new RegExp(`(@binding\\(${binding}\\) var)${rest};`);
}

/** Replaces each `name[index]`, with its `&` or what is stored to it. */
function replaceAccesses(text: string, name: string, replace: (index: string, stored?: string) => string): string {
  const element = `(?<![.\\p{XID_Continue}])${name}\\[([^\\]]*)\\]`;
  return text
    .replace(new RegExp(`${element} = (.*);$`, 'gmu'), (_, index, stored) => `${replace(index, stored)};`)
    .replace(new RegExp(element, 'gu'), (_, index) => replace(index));
}

/** Reads and writes elements of a type in an array of words. */
function accessors(name: string, type: string, words: string, isAtomic: boolean, first: number): string {
  const lanes = Number(/^vec(\d)/.exec(type)?.[1] ?? 1);
  const bits = lanes > 1 ? `vec${lanes}u` : 'u32';
  const places = Array.from(
    { length: lanes },
    (_, lane) => `${words}[i * ${lanes === 3 ? 4 : lanes}u + ${first + lane}u]`,
  );
  const loads = places.map((place) => (isAtomic ? `atomicLoad(&${place})` : place));
  const stores = places.map((place, lane) => {
    const word = `bitcast<${bits}>(value)${lanes > 1 ? `[${lane}]` : ''}`;
    return isAtomic ? `atomicStore(&${place}, ${word});` : `${place} = ${word};`;
  });
  return `
fn ${name}__load(i: u32) -> ${type} { return bitcast<${type}>(${bits}(${loads.join()})); }
fn ${name}__store(i: u32, value: ${type}) { ${stores.join(' ')} }`;
}

/** WebGPU lets a buffer that is written have one binding. The first sharer's becomes that, and names all of the buffer. */
export function mergeBindings(kernel: string, sharers: readonly Sharer[]): string {
  const declared = sharers.flatMap(({ binding, offset }) => {
    const [line, , name, type] = declarationAt(binding, '<storage, \\w+> (.*): array<(.*)>').exec(kernel) ?? [];
    return line ? [{ line: `@group(0) ${line}`, name, type, offset }] : [];
  });
  if (declared.length === 0) return kernel;
  const isAtomic = declared.some(({ type }) => type === ATOMIC);
  const agree = declared.every(({ type, offset }) => type === declared[0].type && offset === 0);
  const common = isAtomic ? ATOMIC : agree ? declared[0].type : 'u32';
  const merged = `${declared[0].name}__merged`;
  let text = kernel;
  for (const { line, name, type, offset } of declared) {
    const rest = type === common ? '' : accessors(name, type, merged, isAtomic, offset / 4);
    text = replaceAccesses(text.replace(line, ''), name, (index, stored) => {
      if (rest) return stored ? `${name}__store(${index}, ${stored})` : `${name}__load(${index})`;
      return `${merged}[(${index}) + ${offset / 4}u]${stored ? ` = ${stored}` : ''}`;
    }).concat(rest);
  }
  return `${text}\n@group(0) @binding(${sharers[0].binding}) var<storage, read_write> ${merged}: array<${common}>;\n`;
}

/** A texture's type must name the format, or for one that is only read the kind of its values. */
export function setTexels(kernel: string, binding: number, format: string, scalar: string): string {
  return kernel
    .replace(declarationAt(binding, '( .*: texture_\\dd\\w*)<\\w+>'), `$1$2<${scalar}>;`)
    .replace(declarationAt(binding, '( .*)<\\w+(, \\w+>;\nalias .* = )\\w+'), `$1$2<${format}$3vec4${scalar[0]};`);
}
