import { readModule } from '../spirv/reader.ts';
import { deserialize } from './deserialize/module.ts';
import { reportsOf } from './ir/failure.ts';
import { printOperation } from './text/printer.ts';
import { verify } from './verify/index.ts';

/** A SPIR-V binary as a spirv.module in text. */
export function disassembleToMlir(bytes: Uint8Array, file: string): string {
  const binary = readModule(bytes, file);
  let text = '';
  const [report] = reportsOf(() => {
    const module = deserialize(binary);
    verify(module);
    text = printOperation(module);
  });
  return report ? binary.refuse(report.offset, report.message) : text;
}
