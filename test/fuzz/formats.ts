// Each input format: how it is mutated, and everything that reads it.
import { readIr } from '../../src/api/compile.ts';
import { compileMlir, disassembleToMlir, transformMlir } from '../../src/api/mlir.ts';
import { assemble, compile, disassemble, lift, link, reflect, validate } from '../../src/index.ts';
import { VoluteError } from '../../src/support/diagnostic.ts';
import { resolveTarget } from '../../src/target/resolve.ts';
import { kernelDeclarations } from '../../src/tools/reflect/declarations.ts';
import { reflectionTable } from '../../src/tools/reflect/table.ts';
import { Random } from '../support/random.ts';
import { mutateBitcode, mutateText, mutateWords } from './mutate.ts';

const CORE = resolveTarget();
const EXTENDED = resolveTarget({ extensions: '+all' });
const VULKAN = resolveTarget({ target: 'vulkan1.3' });
const ANY = resolveTarget({ target: 'spv1.6', extensions: '+all' });

function demandNone(diagnostics) {
  if (diagnostics.length > 0) throw new VoluteError(diagnostics);
}

function transform(input, options) {
  const { text, diagnostics } = transformMlir(input, options);
  demandNone(diagnostics);
  return text;
}

const BACK_ENDS = {
  opencl: {
    read: (input, random) => compile(input, { target: random.pick([CORE, EXTENDED]) }).binary,
    validIn: 'spv1.6',
  },
  vulkan: { read: (input) => compile(input, { target: VULKAN }).binary, validIn: 'vulkan1.3' },
};

/**
 * A reader throws VoluteError or gives a result, which must be SPIR-V that is `validIn` an environment, or text that
 * `readBack` takes. One that `copies` its input owes a valid result only for a valid input.
 */
export const FORMATS = {
  ll: { mutate: mutateText, readers: BACK_ENDS },
  bc: { mutate: mutateBitcode, readers: BACK_ENDS },
  spv: {
    mutate: mutateWords,
    readers: {
      dis: { read: (input, random) => disassemble(input, { rawId: random.chance(0.5) }) },
      validate: {
        read: (input, random) => demandNone(validate(input, { target: random.chance(0.8) ? ANY : VULKAN })),
      },
      reflect: {
        read(input) {
          const reflection = reflect(input);
          return reflectionTable(reflection) + kernelDeclarations(reflection);
        },
      },
      link: { read: (input) => link([input], { library: true }), validIn: 'spv1.6', copies: true },
      lift: { read: (input) => lift(input), readBack: (text) => readIr(text, 'lifted') },
      ...BACK_ENDS,
      mlir: { read: (input) => disassembleToMlir(input) },
    },
  },
  spvasm: {
    mutate: mutateText,
    readers: { as: { read: (input, random) => assemble(input, { preserveNumericIds: random.chance(0.2) }) } },
  },
  mlir: {
    mutate: mutateText,
    readers: {
      transform: {
        read(input, random) {
          const [printGeneric, lowerAbiAttrs, updateVce] = [0, 1, 2].map(() => random.chance(0.2));
          return transform(input, { printGeneric, lowerAbiAttrs, updateVce });
        },
        readBack: (text) => transform(text),
      },
      compile: { read: (input) => compileMlir(input).binary, validIn: 'spv1.6' },
    },
  },
};

/** The same seeds and number always give the same input and reader. `random` goes on to choose the reader's options. */
export function trialOf(format, seeds, number) {
  const { mutate, readers } = FORMATS[format];
  const random = new Random(number);
  // A mutation changes one place, so a long seed mostly repeats work.
  let [input] = [random.pick(seeds), random.pick(seeds)].sort((a, b) => a.length - b.length);
  do input = mutate(random, input, random.pick(seeds));
  while (random.chance(0.3));
  return { input, reader: random.pick(Object.keys(readers)), random };
}
