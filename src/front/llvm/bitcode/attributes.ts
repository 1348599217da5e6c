// Attribute groups, each for one position in a signature, and the lists that join them.
import { type Attributes, NO_ATTRIBUTES } from '../../../ir/annotation.ts';
import { unsupported } from '../../../ir/problem.ts';
import { tabulated } from '../../../support/arrays.ts';
import {
  type AttributeEntry,
  addMemoryEffects,
  addStringAttribute,
  KEPT_ATTRIBUTES,
  makeAttributes,
  makeCallAttributes,
} from '../attributes.ts';
import { checkedAlignment } from '../normalize.ts';
import type { Reader } from './reader.ts';

export enum Form {
  Flag = 0,
  Number = 1,
  Key = 3,
  KeyAndValue = 4,
  MissingType = 5,
  Type = 6,
  Range = 7,
  RangeList = 8,
}

const MEMORY = 86;
const CAPTURES = 102;
/** `memory` has a bit for reading and one for writing for each kind of location. */
const READ_BITS = 0x55555555;
const WRITE_BITS = READ_BITS << 1;
const FUNCTION_POSITION = -1;
const RESULT_POSITION = 0;
const MAX_PARAMETERS = 2 ** 16;

const KEPT_BY_CODE = new Map(Array.from(KEPT_ATTRIBUTES.values(), (kept) => [kept.code, kept]));

export interface AttributeGroup {
  /** Parameters count from 1. */
  readonly position: number;
  readonly attributes: Attributes;
}

function terminatedText(reader: Reader): string {
  const text = reader.text(reader.stream.low.indexOf(0, reader.cursor) - reader.cursor);
  reader.skip(1);
  return text;
}

/** Past 64 bits, a range starts with the word counts of its two bounds. */
export function skipRange(reader: Reader, bits: number): void {
  if (bits <= 64) reader.skip(2);
  else reader.skip(reader.next() + reader.stream.high[reader.cursor - 1]);
}

function readNumber(reader: Reader, code: number, entries: AttributeEntry[]): void {
  const value = reader.unsigned();
  const bits = reader.stream.low[reader.cursor - 1];
  const kept = KEPT_BY_CODE.get(code);
  if (code === MEMORY) addMemoryEffects(entries, (bits & READ_BITS) !== 0, (bits & WRITE_BITS) !== 0);
  else if (code === CAPTURES && value === 0) entries.push(['nocapture', true]);
  else if (kept?.takes === 'number') entries.push([kept.name, kept.name === 'align' ? checkedAlignment(value) : value]);
}

function readAttribute(reader: Reader, entries: AttributeEntry[]): void {
  const form = reader.next();
  if (form === Form.Key || form === Form.KeyAndValue) {
    addStringAttribute(entries, terminatedText(reader), form === Form.Key ? '' : terminatedText(reader));
    return;
  }
  const code = reader.next();
  const kept = KEPT_BY_CODE.get(code);
  if (form === Form.Flag) {
    if (kept?.takes === 'nothing') entries.push([kept.name, true]);
  } else if (form === Form.Type) {
    const type = reader.type();
    if (kept?.takes === 'type') entries.push([kept.name, type]);
  } else if (form === Form.Number) readNumber(reader, code, entries);
  else if (form === Form.Range) skipRange(reader, reader.next());
  else if (form === Form.RangeList) {
    const count = reader.next();
    const bits = reader.next();
    for (let index = 0; index < count && reader.remaining > 0; index++) skipRange(reader, bits);
  } else if (form !== Form.MissingType) {
    // The length of an unknown form is unknown too.
    reader.cursor = reader.stream.length;
  }
}

export function readAttributeGroups(reader: Reader, groups: Map<number, AttributeGroup>): void {
  while (reader.nextRecord()) {
    const id = reader.next();
    const position = reader.next();
    if (position < FUNCTION_POSITION || position > MAX_PARAMETERS) unsupported('attributes have an invalid position');
    const entries: AttributeEntry[] = [];
    while (reader.remaining > 0) readAttribute(reader, entries);
    groups.set(id, { position, attributes: makeAttributes(entries) });
  }
}

export function readAttributeLists(reader: Reader, groups: ReadonlyMap<number, AttributeGroup>): void {
  while (reader.nextRecord()) {
    const members = reader.list(() => groups.get(reader.next()) ?? unsupported('an attribute group is not defined'));
    const byPosition = new Map(members.map(({ position, attributes }) => [position, attributes]));
    const at = (position: number): Attributes => byPosition.get(position) ?? NO_ATTRIBUTES;
    const length = members.reduce((last, { position }) => Math.max(last, position), 0);
    const parameters = tabulated(length, (index) => at(index + 1));
    reader.attributeLists.push(makeCallAttributes(at(FUNCTION_POSITION), at(RESULT_POSITION), parameters));
  }
}
