import { byOpcode, isBinary, isCast, isReinterpretation, Opcode } from '../../ir/opcode.ts';

/** The rest work on numbers alone, since legal vectors hold no pointers. */
export const MAY_TOUCH_POINTERS = byOpcode((op) => {
  const isArithmetic = isBinary(op) || (isCast(op) && !isReinterpretation(op));
  const isLaneWise = [Opcode.ExtractElement, Opcode.InsertElement, Opcode.ShuffleVector].includes(op);
  return (
    !isArithmetic && !isLaneWise && ![Opcode.Br, Opcode.CondBr, Opcode.FNeg, Opcode.FCmp, Opcode.GlslStd].includes(op)
  );
});
