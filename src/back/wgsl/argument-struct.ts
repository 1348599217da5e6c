// The argument block as a struct with a member for each word, named for the argument that it belongs to.
import type { GlobalVariable } from '../../ir/module.ts';
import type { ArrayType } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Kernel } from '../../shader/shader-module.ts';
import { tabulated } from '../../support/arrays.ts';
import { type Expression, infix, named, reinterpret, unsigned } from './expression.ts';
import type { FunctionWriter } from './function-writer.ts';
import { identifierFor, Names } from './names.ts';

/** A larger block is an array, as one is that the kernel indexes. WGSL bounds a struct at 1,023 members. */
const MOST_MEMBERS = 256;

interface Member {
  readonly name: string;
  readonly type: string;
}

function membersOf({ arguments: list, block }: Kernel, count: number): Member[] {
  const implicit = block?.implicit.map(({ kind, offset }) => ({ name: kind, offset, kind, type: undefined })) ?? [];
  const owners = [...list, ...implicit].filter(({ offset }) => offset !== undefined);
  const names = new Names();
  return tabulated(count, (word) => {
    const owner = owners.findLast(({ offset = 0 }) => offset <= 4 * word);
    const isFloat = owner?.kind === 'value' && owner.type === 'f32' && owner.offset === 4 * word;
    return { name: names.add(identifierFor(owner?.name ?? '', 'word')), type: isFloat ? 'f32' : 'u32' };
  });
}

export class ArgumentStruct {
  private readonly writer: FunctionWriter;
  private readonly name: string;
  private readonly members: readonly Member[] | undefined;

  constructor(writer: FunctionWriter, variable: GlobalVariable, isIndexed: boolean) {
    const { resources, owner, fn, kernel } = writer;
    const { length } = variable.valueType as ArrayType;
    this.writer = writer;
    this.name = resources.addName('args');
    this.members = isIndexed || length > MOST_MEMBERS ? undefined : membersOf(kernel as Kernel, length);
    let type = `array<vec4u, ${Math.ceil(length / 4)}>`;
    if (this.members) {
      type = owner.addName(`${owner.functionName(fn)}_arguments`);
      resources.declarations.push(
        `struct ${type} {`,
        ...this.members.map((each) => `  ${each.name}: ${each.type},`),
        '}',
      );
    }
    resources.declareBinding(variable, 'uniform-buffer', this.name, type);
  }

  word(index: Value): Expression {
    const { writer, name } = this;
    const member = index.kind === 'int' ? this.members?.[index.signed] : undefined;
    if (member) return reinterpret(named(`${name}.${member.name}`), member.type, 'u32');
    if (index.kind === 'int') return named(`${name}[${index.signed >> 2}][${index.signed & 3}]`);
    const position = writer.repeatable(writer.value(index));
    const [row, lane] = [infix(position, '>>', unsigned(2)), infix(position, '&', unsigned(3))];
    return { text: `${name}[${row.text}][${lane.text}]`, form: 'primary' };
  }
}
