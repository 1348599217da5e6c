// The rows of the launch form. Each field has what the user typed, or else a guess that follows the fields before it.
import type { KernelArgument } from '../../src/index.ts';
import type { Launchable } from '../messages.ts';
import { elementOf, membersOf, type Part } from './elements.ts';
import { guessContents, guessGroups, guessLocal, guessLocalBytes, guessNumber, guessShape } from './guesses.ts';
import { AS_DECLARED, argumentKey, contentsKey, GLOBAL, GROUPS, LOCAL, parseSizes, variableKey } from './keys.ts';

export interface Field {
  readonly key: string;
  readonly value: string;
  readonly guess: string;
  /** Whether it says what an array is filled with. */
  readonly isContents: boolean;
}

export interface Row {
  readonly name: string;
  readonly hint: string;
  readonly fields: readonly Field[];
}

const AXES_OF_IMAGE = { buffer: 1, '1d': 1, '2d': 2, '3d': 3 };

class Form {
  readonly rows: Row[] = [];
  private readonly launchable: Launchable;
  private readonly typed: (key: string) => string | undefined;
  private readonly integers = new Map<string, number>();
  private readonly local: readonly number[];
  private readonly global: readonly number[];

  constructor(launchable: Launchable, typed: (key: string) => string | undefined) {
    this.launchable = launchable;
    this.typed = typed;
    const { isCuda, entry, variables } = launchable;
    const usual = guessLocal(launchable);
    const localField = this.field(LOCAL, usual.join(', '));
    this.local = parseSizes(localField.value) ?? usual;
    const groups = guessGroups(launchable, this.local);
    const grid = isCuda ? this.field(GROUPS, groups.join(', ')) : this.field(GLOBAL, this.itemsIn(groups).join(', '));
    const sizes = parseSizes(grid.value);
    this.global = sizes && !isCuda ? sizes : this.itemsIn(sizes ?? groups);
    this.rows.push(
      { name: isCuda ? 'Blocks' : 'Global size', hint: isCuda ? 'in the grid' : 'in all', fields: [grid] },
      {
        name: isCuda ? 'Threads' : 'Local size',
        hint: isCuda ? 'per block' : 'per group',
        fields: [localField],
      },
    );
    // Numbers go first, since the lengths of arrays follow them.
    const values = entry.arguments.map((each, index) => each.kind === 'value' && this.valueRows(each, index));
    this.rows.push(...entry.arguments.flatMap((each, index) => values[index] || this.memoryRow(each, index)));
    for (const variable of variables) {
      const key = variableKey(variable);
      const fields = [this.field(contentsKey(key), AS_DECLARED, true)];
      this.rows.push({ name: key.slice(2), hint: `a variable of ${variable.size} bytes`, fields });
    }
  }

  private field(key: string, guess: string | number, isContents = false): Field {
    return { key, value: this.typed(key)?.trim() || `${guess}`, guess: `${guess}`, isContents };
  }

  private itemsIn(groups: readonly number[]): number[] {
    const length = Math.max(groups.length, this.local.length);
    return Array.from({ length }, (_, axis) => (groups[axis] ?? 1) * (this.local[axis] ?? 1));
  }

  private numberRow(key: string, hint: string, parts: readonly Part[], given?: number): Row {
    const name = key.replace(/.*\./, '');
    const isFloat = parts.some(({ scalar }) => scalar.float);
    const number = given ?? guessNumber(name, isFloat, this.global);
    const field = this.field(key, isFloat ? number : Math.trunc(number));
    if (!isFloat && Number(field.value) > 0) this.integers.set(name, Number(field.value));
    return { name: key, hint, fields: [field] };
  }

  private valueRows(parameter: KernelArgument, index: number): Row[] {
    const { type = '', struct } = parameter;
    const key = argumentKey(parameter, index);
    const element = elementOf(type, struct);
    if (!element) return [{ name: key, hint: 'a struct of zeros', fields: [] }];
    if (!struct) return [this.numberRow(key, type, element.parts, this.launchable.host.values[index])];
    return [...membersOf(element)].map(([name, parts]) =>
      this.numberRow(`${key}.${name}`, parts[0].scalar.name, parts),
    );
  }

  private memoryRow(parameter: KernelArgument, index: number): Row {
    const { kind, type, struct, image } = parameter;
    const { host, habits } = this.launchable;
    const name = argumentKey(parameter, index);
    const element = elementOf(type, struct);
    const row = (hint: string, ...fields: Field[]): Row => ({ name, hint, fields });
    const array = (of: string, shape: readonly number[]): Field[] => [
      this.field(name, `${of}[${shape.join(', ')}]`),
      this.field(contentsKey(name), guessContents(parameter, habits.outputs[index], shape), true),
    ];
    if (kind === 'opaque') return row('cannot be given here');
    if (kind === 'sampler') return row('a sampler', this.field(name, 'nearest, clamp-to-edge'));
    if (kind === 'local') {
      const bytes = host.localBytes || guessLocalBytes(element?.bytes, this.local);
      return row('bytes of shared memory', this.field(name, bytes));
    }
    if (image) {
      const [x, y = x, z = 4] = this.global;
      const shape = [...(image.arrayed ? [z] : []), ...[z, y, x].slice(-AXES_OF_IMAGE[image.dimension])];
      return row('an image', ...array('unorm8x4', shape));
    }
    const bytes = host.values[index];
    const length = bytes && Math.ceil(bytes / (element?.bytes ?? 4));
    return row('an array', ...array(element && type ? type : 'f32', guessShape(this.global, this.integers, length)));
  }
}

export function launchRows(launchable: Launchable, typed: (key: string) => string | undefined): Row[] {
  return new Form(launchable, typed).rows;
}
