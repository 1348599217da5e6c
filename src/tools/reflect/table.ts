// Reflection for people to read.
import type { EntryPoint, KernelArgument, Reflection, StructField, StructLayout } from '../../target/reflection.ts';
import { structsOf } from './structs.ts';

type Row = readonly (string | number | undefined)[];

/** Nothing without rows. Columns that no row fills are left out. */
function table(heading: readonly string[], rows: readonly Row[]): string[] {
  if (rows.length === 0) return [];
  const columns = [...heading.keys()].filter((column) => rows.some((row) => row[column] !== undefined));
  const cells = [heading, ...rows].map((row) => columns.map((column) => String(row[column] ?? '')));
  const widths = columns.map((_, column) => cells.reduce((width, row) => Math.max(width, row[column].length), 0));
  return cells.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column])).join('  ')}`.trimEnd());
}

function argumentRow(argument: KernelArgument, index: number): Row {
  const { name, kind, type, struct, image, size, offset, binding, sizeSpecId } = argument;
  const shown = image
    ? `${image.dimension}${image.arrayed ? ' array' : ''}, ${image.access}`
    : struct?.name
      ? `struct ${struct.name}`
      : type;
  return [index, name, kind, shown, size, offset, binding, sizeSpecId];
}

function fieldRow({ name, type, struct, lengths = [], bits, offset }: StructField): Row {
  const shown = `${struct?.name ? `struct ${struct.name}` : type}${lengths.map((length) => `[${length}]`).join('')}`;
  return [name, shown, offset, bits && `${bits.size} from bit ${bits.offset}`];
}

function structLines({ name, size, alignment, fields }: StructLayout): string[] {
  const heading = `${`struct ${name}`.trim()}, ${size} bytes, aligned to ${alignment}`;
  return ['', heading, ...table(['Field', 'Type', 'Offset', 'Bits'], fields.map(fieldRow))];
}

function entryLines(entry: EntryPoint): string[] {
  const size = entry.workGroupSize ? `, work-group size ${entry.workGroupSize.join('x')}` : '';
  const subGroups = entry.subGroupSize ? `, sub-group size ${entry.subGroupSize}` : '';
  const bindings = entry.bindings.map(({ set, binding, name, kind }) => [set, binding, name, kind]);
  return [
    '',
    `${entry.executionModel} ${entry.sourceName ? `${entry.sourceName} (${entry.name})` : entry.name}${size}${subGroups}`,
    ...table(
      ['#', 'Argument', 'Kind', 'Type', 'Bytes', 'Offset', 'Binding', 'Size id'],
      entry.arguments.map(argumentRow),
    ),
    ...table(['Set', 'Binding', 'Name', 'Kind'], bindings),
  ];
}

export function reflectionTable(reflection: Reflection): string {
  const { api, spirvVersion, capabilities, extensions, entryPoints, specConstants, variables = [] } = reflection;
  const variableRows = variables.map(({ name, sourceName = name, type, size, offset }) => [
    sourceName,
    type,
    size,
    offset,
  ]);
  const constants = specConstants.map((constant) => [constant.id, constant.name, constant.type, constant.default]);
  const lines = [
    ...(api === 'webgpu'
      ? ['WGSL for WebGPU', `Features: ${extensions.join(', ') || 'none'}`]
      : [
          `SPIR-V ${spirvVersion} for ${api === 'opencl' ? 'OpenCL' : 'Vulkan'}`,
          `Capabilities: ${capabilities.join(', ') || 'none'}`,
          `Extensions: ${extensions.join(', ') || 'none'}`,
        ]),
    ...entryPoints.flatMap(entryLines),
    ...structsOf(entryPoints).flatMap(structLines),
    ...(variables.length > 0 ? ['', 'Variables'] : []),
    ...table(['Name', 'Type', 'Bytes', 'Offset'], variableRows),
    ...(constants.length > 0 ? ['', 'Specialization constants'] : []),
    ...table(['Id', 'Name', 'Type', 'Default'], constants),
  ];
  // A name's control characters must not reach a terminal as commands.
  return lines.map((line) => `${line.replace(/\p{Cc}/gu, '\ufffd')}\n`).join('');
}
