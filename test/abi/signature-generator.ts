// Random C signatures, each as source text and as the types that the classifier takes.
import type { Random } from '../support/random.ts';

const int = (bits, signed) => ({ kind: 'int', bits, signed });
const float = (bits) => ({ kind: 'float', bits });

const SCALARS = [
  ['signed char', int(8, true)],
  ['unsigned char', int(8, false)],
  ['short', int(16, true)],
  ['unsigned short', int(16, false)],
  ['int', int(32, true)],
  ['unsigned', int(32, false)],
  ['long', int(64, true)],
  ['float', float(32)],
  ['double', float(64)],
];

/** `mode` is 'opencl', 'hip', 'sycl' or 'amd'. */
export class SignatureGenerator {
  declarations = [];

  constructor(
    private random: Random,
    private mode: string,
  ) {}

  signature(name) {
    const { random } = this;
    const kernel = random.chance(0.4);
    const parameters = Array.from({ length: 1 + random.below(6) }, () => this.type(kernel, 0));
    const result = kernel || random.chance(0.1) ? ['void', { kind: 'void' }] : this.type(false, 0);
    const prefix = {
      opencl: kernel ? 'kernel' : '',
      sycl: `extern "C" [[clang::sycl_external]] ${kernel ? '[[clang::device_kernel]]' : ''}`,
    }[this.mode];
    const offload = `extern "C" __attribute__((${kernel ? 'global' : 'device'}))`;
    const list = parameters.map(([text], index) => `${text} p${index}`).join(', ');
    return {
      source: `${prefix ?? offload} ${result[0]} ${name}(${list}) { __builtin_unreachable(); }`,
      signature: { kernel, result: result[1], parameters: parameters.map(([, type]) => type) },
    };
  }

  private type(inKernel, depth) {
    const { random } = this;
    const isOpenCl = this.mode === 'opencl';
    const choice = random.below(depth < 2 ? 10 : 6);
    if (choice === 0 && !(isOpenCl && inKernel)) return ['bool', { kind: 'bool' }];
    if (choice === 1) {
      const [bits, signed] = [random.pick([2, 7, 16, 24, 31, 33, 64, 65, 100, 128]), random.chance(0.5)];
      return [`${signed ? '' : 'unsigned '}_BitInt(${bits})`, int(bits, signed)];
    }
    if (choice === 2 && !(isOpenCl && inKernel && depth > 0)) {
      const addressSpace = isOpenCl || random.chance(0.3) ? random.pick([1, 3]) : undefined;
      const qualifier = addressSpace ? `__attribute__((opencl_${addressSpace === 1 ? 'global' : 'local'}))` : '';
      return [`${qualifier} float *`, { kind: 'pointer', addressSpace }];
    }
    const [text, element] = random.pick(SCALARS);
    if (choice === 3) {
      const length = random.pick([2, 3, 4, 8]);
      return [this.declare(`${text} __attribute__((ext_vector_type(${length})))`), { kind: 'vector', element, length }];
    }
    if (choice === 4 && element.kind === 'float' && !isOpenCl)
      return [`_Complex ${text}`, { kind: 'complex', element }];
    return choice < 6 ? [text, element] : this.record(inKernel, depth);
  }

  private record(inKernel, depth) {
    const { random } = this;
    const kind = random.chance(0.25) ? 'union' : 'struct';
    const nonTrivial = this.mode !== 'opencl' && kind === 'struct' && depth === 0 && random.chance(0.2);
    const packed = random.chance(0.1);
    const fields = Array.from({ length: random.below(5) }, () => {
      const [text, element] = this.type(inKernel, depth + 1);
      const length = 1 + random.below(4);
      return random.chance(0.2) ? [text, { kind: 'array', element, length }, `[${length}]`] : [text, element, ''];
    });
    // An empty C++ class takes a byte, which the classifier's types say with a field.
    if (fields.length === 0 && depth > 0) return SCALARS[0];
    const tag = `R${this.declarations.length}`;
    const members = fields.map(([text, , suffix], index) => `${text} f${index}${suffix};`).join(' ');
    const destructor = nonTrivial ? `${this.mode === 'sycl' ? '' : '__attribute__((device, host))'} ~${tag}() {}` : '';
    const name = this.declare(`${kind} ${packed ? '__attribute__((packed))' : ''} ${tag} { ${members} ${destructor} }`);
    return [name, { kind, fields: fields.map(([, type]) => type), packed, nonTrivial }];
  }

  private declare(text) {
    const name = `T${this.declarations.length}`;
    this.declarations.push(`typedef ${text} ${name};`);
    return name;
  }
}
