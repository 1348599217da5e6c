// The ids of types and constants by their words. It hashes them itself, since a string key costs many times as much.
import type { Op } from './enums.generated.ts';
import type { Id } from './words.ts';

interface Entry {
  readonly op: Op;
  readonly type: Id;
  readonly operands: readonly number[];
  readonly tag: string;
  readonly id: Id;
  /** The one before it with the same hash. */
  readonly earlier: Entry | undefined;
}

function hashOf(op: Op, type: Id, operands: readonly number[], tag: string): number {
  let hash = op ^ (type << 13);
  for (let index = 0; index < tag.length; index++) hash = Math.imul(hash, 31) ^ tag.charCodeAt(index);
  for (let index = 0; index < operands.length; index++) {
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) ^ operands[index];
  }
  return (hash ^ (hash >>> 30)) & 0x3fffffff;
}

function areEqual(first: readonly number[], second: readonly number[]): boolean {
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
  return true;
}

export class InternTable {
  private readonly byHash = new Map<number, Entry>();

  /** 0 if there is none. */
  find(op: Op, type: Id, operands: readonly number[], tag: string): Id {
    for (let entry = this.byHash.get(hashOf(op, type, operands, tag)); entry; entry = entry.earlier) {
      if (entry.op === op && entry.type === type && entry.tag === tag && areEqual(entry.operands, operands))
        return entry.id;
    }
    return 0;
  }

  add(op: Op, type: Id, operands: readonly number[], tag: string, id: Id): Id {
    const hash = hashOf(op, type, operands, tag);
    this.byHash.set(hash, { op, type, operands: operands.slice(), tag, id, earlier: this.byHash.get(hash) });
    return id;
  }
}
