// TypeScript declarations of a module's kernels, so that a launch with the wrong arguments does not compile.
import {
  type Binding,
  descriptorsOf,
  type EntryPoint,
  type KernelArgument,
  type Reflection,
  type StructField,
  type StructLayout,
} from '../../target/reflection.ts';
import { structsOf } from './structs.ts';

/** Bytes are left out: a pointer to them is how C takes any memory. */
const ELEMENT_ARRAYS: Readonly<Record<string, string>> = {
  i16: 'Int16Array | Uint16Array',
  i32: 'Int32Array | Uint32Array',
  i64: 'BigInt64Array | BigUint64Array',
  u16: 'Uint16Array',
  u32: 'Uint32Array',
  u64: 'BigUint64Array',
  f16: 'Uint16Array',
  f32: 'Float32Array',
  f64: 'Float64Array',
};

const FIXED_TYPES = { local: 'LocalArgument', image: 'DeviceImage', sampler: 'Sampler', opaque: 'never' } as const;

const IMPORTS = [
  'BufferArgument',
  'DeviceImage',
  'LocalArgument',
  'Sampler',
  'StructArgument',
  'StructsArgument',
  'VectorArgument',
];

/** A tuple's label cannot be one of these. */
const RESERVED =
  /^(await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|export|extends|false|finally|for|function|if|import|in|instanceof|new|null|return|super|switch|this|throw|true|try|typeof|var|void|while|with|yield)$/;

type StructNamer = (struct: StructLayout) => string;

function keyText(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(name);
}

function fieldText({ name, type, struct, lengths = [], inUnion }: StructField, nameOf: StructNamer): string {
  const [scalar, lanes] = type.split('x');
  const number = scalar === 'bool' ? 'boolean' : /^[iu]64$/.test(scalar) ? 'number | bigint' : 'number';
  let text = struct ? nameOf(struct) : lanes ? `[${Array(Number(lanes)).fill(number).join(', ')}]` : number;
  for (const _ of lengths) text = text.startsWith('number |') ? `(${text})[]` : `${text}[]`;
  return `  ${keyText(name)}${inUnion ? '?' : ''}: ${text};\n`;
}

/** Gives each layout a name of its own that no import or type of TypeScript has. */
function structNamer(structs: readonly StructLayout[]): StructNamer {
  const taken = new Set([...IMPORTS, 'Kernels', 'KernelModule', 'Reflection']);
  const names = new Map<string, string>();
  for (const struct of structs) {
    const stem = label(struct.name || 'Struct').replace(/^.|Array$/g, (part) =>
      part.length > 1 ? `${part}_` : part.toUpperCase(),
    );
    let name = stem;
    for (let number = 2; taken.has(name); number++) name = `${stem}${number}`;
    taken.add(name);
    names.set(JSON.stringify(struct), name);
  }
  return (struct: StructLayout): string => names.get(JSON.stringify(struct)) as string;
}

function argumentType({ kind, type, typeIsHint, struct }: KernelArgument, nameOf: StructNamer): string {
  if (struct && kind !== 'local')
    return `${kind === 'value' ? 'StructArgument' : 'StructsArgument'}<${nameOf(struct)}>`;
  if (typeIsHint) return 'BufferArgument';
  const [, scalar, lanes] = /^([iuf]\d+)(?:x(\d+))?$/.exec(type ?? '') ?? [];
  if (kind === 'buffer') return ELEMENT_ARRAYS[scalar] ? `BufferArgument<${ELEMENT_ARRAYS[scalar]}>` : 'BufferArgument';
  if (kind !== 'value') return FIXED_TYPES[kind];
  if (scalar === undefined) return 'StructArgument';
  const isWide = scalar === 'i64' || scalar === 'u64';
  if (lanes) return `VectorArgument<${lanes}${isWide ? ', number | bigint' : ''}>`;
  return isWide ? 'number | bigint' : 'number';
}

function bindingType({ kind }: Binding): string {
  if (kind === 'storage-buffer' || kind === 'uniform-buffer') return 'BufferArgument';
  if (kind === 'acceleration-structure') return 'never';
  return kind === 'sampler' ? 'Sampler' : 'DeviceImage';
}

function label(name: string): string {
  const word = name.replace(/\W/g, '_');
  return /^\D/.test(word) && !RESERVED.test(word) ? word : `_${word}`;
}

/** A shader's tuple is its bindings. */
function parametersOf(entry: EntryPoint, nameOf: StructNamer): (readonly [name: string, type: string])[] {
  return entry.executionModel === 'Kernel' || entry.abi
    ? entry.arguments.map((argument) => [label(argument.name), argumentType(argument, nameOf)])
    : descriptorsOf(entry).map((binding) => [label(binding.name), bindingType(binding)]);
}

/** The text of a TypeScript module that exports `Kernels`, the argument tuple of each kernel by name. */
export function kernelDeclarations({ entryPoints }: Reflection): string {
  const kernels = entryPoints.filter(
    ({ executionModel }) => executionModel === 'Kernel' || executionModel === 'GLCompute',
  );
  const structs = structsOf(kernels);
  const nameOf = structNamer(structs);
  const types = structs.map(
    (struct) =>
      `export type ${nameOf(struct)} = {\n${struct.fields.map((field) => fieldText(field, nameOf)).join('')}};\n\n`,
  );
  const members = kernels.flatMap((entry) => {
    const { name: symbol, sourceName } = entry;
    const isUnique =
      sourceName && kernels.every((other) => other === entry || (other.sourceName ?? other.name) !== sourceName);
    const keys = (isUnique ? [sourceName, symbol] : [symbol]).map(keyText);
    const tuple = parametersOf(entry, nameOf).map(([name, type]) => `${name}: ${type}`);
    return keys.map((key) => `  ${key}: [${tuple.join(', ')}];\n`);
  });
  const used = new Set(kernels.flatMap((entry) => parametersOf(entry, nameOf)).map(([, type]) => type.split('<')[0]));
  const names = IMPORTS.filter((name) => used.has(name));
  const imports = names.length > 0 ? `import type { ${names.join(', ')} } from 'volute/runtime';\n\n` : '';
  return `${imports}${types.join('')}export type Kernels = {\n${members.join('')}};\n`;
}
