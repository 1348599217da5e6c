// A child process that gives one input to a reader. It answers with the refusal's message, or with '' for a valid result.
import { VoluteError, validate } from '../../src/index.ts';
import { Random } from '../support/random.ts';
import { serve } from '../support/worker.ts';
import { FORMATS } from './formats.ts';

/** Takes no option that a reader leaves to chance. */
class Plain extends Random {
  override fraction() {
    return 0.5;
  }

  override pick(choices) {
    return choices[0];
  }
}

serve(({ format, reader, input }) => {
  const { read, validIn, copies } = FORMATS[format].readers[reader];
  let output: Uint8Array;
  try {
    output = read(input, new Plain(0));
  } catch (error) {
    if (!(error instanceof VoluteError)) throw error;
    return error.diagnostics[0].message;
  }
  const [fault] = validIn && !copies ? validate(output, { target: validIn }) : [];
  if (fault) throw new Error(`invalid output: ${fault.message}`);
  return '';
});
