// Reads the comment at the top of a piglit program: a [config] section, then a [test] section for each launch.

import { parseValueType, storedLanes, storeScalar } from '../../../src/runtime/scalars.ts';
import { declaredType } from '../../../src/tools/reflect/kernel-arguments.ts';

const IMAGE_TYPES = {
  FLOAT: 'f32',
  HALF_FLOAT: 'f16',
  ...Object.fromEntries(
    [8, 16, 32].flatMap((bits) => [
      [`SIGNED_INT${bits}`, `i${bits}`],
      [`UNSIGNED_INT${bits}`, `u${bits}`],
      [`SNORM_INT${bits}`, `snorm${bits}`],
      [`UNORM_INT${bits}`, `unorm${bits}`],
    ]),
  ),
};

function sectionsOf(source) {
  const comment = /\/\*!(.*?)!\*\//s.exec(source)?.[1] ?? '';
  const lines = comment
    .replace(/#.*/g, '')
    .replace(/\\[ \t]*\n/g, ' ')
    .split('\n');
  const sections = [];
  for (const line of lines) {
    const [, title] = /^\s*\[(.+)\]\s*$/.exec(line) ?? [];
    const [, key, value] = /^\s*(\w+)\s*:\s*(.*?)\s*$/.exec(line) ?? [];
    if (title) sections.push({ title, settings: {}, args: [] });
    else if (key?.startsWith('arg_'))
      sections.at(-1).args.push({ expected: key === 'arg_out', words: value.split(/\s+/) });
    else if (key) sections.at(-1).settings[key] = value;
  }
  return sections;
}

function parseFloatWord(word) {
  const [, sign, body] = /^([-+]?)(.*)$/.exec(word.toLowerCase());
  const [, whole, fraction = '', exponent = 0] = /^0x([\da-f]*)(?:\.([\da-f]*))?(?:p([-+]?\d+))?$/.exec(body) ?? [];
  const decimal = body.startsWith('inf') ? Infinity : Number.parseFloat(body);
  const magnitude =
    whole === undefined ? decimal : (Number(`0x${whole}${fraction}`) / 16 ** fraction.length) * 2 ** exponent;
  return sign === '-' ? -magnitude : magnitude;
}

/** As C reads it, wrapped to the type's width. */
function parseIntegerWord(word, bytes) {
  const magnitude = BigInt(word.replace(/^[-+]/, '').replace(/^0(?=\d)/, '0o'));
  return BigInt.asUintN(8 * bytes, word.startsWith('-') ? -magnitude : magnitude);
}

function typeNamed(word) {
  const [, name, length] = /^(\w+)(?:\[(\d+)\])?$/.exec(word);
  return { ...parseValueType(declaredType(name)), length: length && Number(length) };
}

/** The words repeat until the array is full. */
function arrayOf(type, length, words) {
  const { scalar, lanes } = type;
  const stride = storedLanes(type);
  const data = new scalar.array(length * stride);
  for (let index = 0; index < length * lanes; index++) {
    const word = words[index % words.length];
    const value = scalar.float ? parseFloatWord(word) : parseIntegerWord(word, scalar.bytes);
    storeScalar(data, Math.floor(index / lanes) * stride + (index % lanes), scalar, value);
  }
  return data;
}

function parseArgument({ expected, words: [index, ...rest] }) {
  const kind = ['buffer', 'image', 'sampler'].includes(rest[0]) ? rest.shift() : 'value';
  const setting = (name) => rest[rest.indexOf(name) + 1];
  const common = { index: Number(index), kind, expected };
  if (kind === 'sampler') {
    const addressing = setting('addressing_mode').toLowerCase().replaceAll('_', '-');
    const normalized = ['1', 'true'].includes(setting('normalized_coords'));
    return { ...common, sampler: { filter: setting('filter_mode').toLowerCase(), addressing, normalized } };
  }
  const type = typeNamed(rest.shift());
  const end = rest.findIndex((word) => word === 'tolerance' || word.startsWith('image_'));
  const values = rest.slice(rest[0] === 'repeat' ? 1 : 0, end < 0 ? undefined : end);
  const tolerance = {
    amount: rest.includes('tolerance') ? Number(setting('tolerance')) : 0,
    ulp: rest.includes('ulp'),
  };
  const image = kind === 'image' && {
    width: Number(setting('image_width')),
    height: Number(setting('image_height')),
    channels: setting('image_channel_order').toLowerCase(),
    type: IMAGE_TYPES[setting('image_channel_data_type')],
  };
  const length = image ? image.width * image.height : (type.length ?? 1);
  const absent = /^null$/i.test(values[0]);
  return { ...common, type, image, tolerance, absent, data: arrayOf(type, length, absent ? ['0'] : values) };
}

/** `tests` have the settings of [config] filled in. */
export function parseHeader(source) {
  const sections = sectionsOf(source);
  const config = sections.find(({ title }) => title === 'config')?.settings ?? {};
  const tests = sections
    .filter(({ title }) => title === 'test')
    .map(({ settings, args }) => {
      const all = { dimensions: '1', global_size: '1 1 1', ...config, ...settings };
      const extent = (key) =>
        /^\d/.test(all[key] ?? '') ? all[key].split(/\s+/).slice(0, all.dimensions).map(Number) : undefined;
      const launch = { global: extent('global_size'), local: extent('local_size'), offset: extent('global_offset') };
      return { name: settings.name ?? all.kernel_name, kernel: all.kernel_name, launch, args: args.map(parseArgument) };
    });
  return { config, tests };
}
