import { Op } from '../../spirv/enums.generated.ts';
import { HEADER_WORDS } from '../../spirv/words.ts';

/**
 * In a binary written with `marksOffsets`, the offset in the text of the operation that a byte comes from. It only
 * walks word counts, since the reader may be what refuses the instruction.
 */
export function operationOffsetAt(binary: Uint8Array, byteOffset: number): number | undefined {
  const view = new DataView(binary.buffer, binary.byteOffset, binary.length);
  let offset: number | undefined;
  for (let at = HEADER_WORDS * 4; at < byteOffset && at < binary.length; at += view.getUint16(at + 2, true) * 4) {
    if (view.getUint16(at, true) === Op.Line) offset = view.getUint32(at + 8, true);
  }
  return offset;
}
