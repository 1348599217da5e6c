import type { EntryPoint, Reflection } from '../../src/index.ts';
import { html } from './dom.ts';

const APIS = { opencl: 'OpenCL', vulkan: 'Vulkan', webgpu: 'WebGPU' };

function table(head: readonly string[], rows: readonly (readonly unknown[])[]): HTMLElement {
  const row = (tag: 'th' | 'td', cells: readonly unknown[]): HTMLElement =>
    html('tr', {}, ...cells.map((cell) => html(tag, {}, String(cell ?? ''))));
  return html('table', {}, row('th', head), ...rows.map((cells) => row('td', cells)));
}

function parameterTable({ arguments: list, bindings, abi }: EntryPoint): HTMLElement {
  if (list.length + bindings.length === 0) return html('p', { class: 'hint' }, 'No arguments.');
  if (list.length === 0)
    return table(
      ['Binding', 'Name', 'Kind'],
      bindings.map(({ set, binding, name, kind }) => [`${set}, ${binding}`, name, kind]),
    );
  const rows = list.map(({ name, kind, type, image, offset, binding, sizeSpecId }) => {
    const place =
      offset !== undefined
        ? `offset ${offset}`
        : binding !== undefined
          ? `binding ${binding}`
          : `size in constant ${sizeSpecId}`;
    return [name, kind, image ? `${image.dimension}, ${image.access}` : type, ...(abi ? [place] : [])];
  });
  return table(['Argument', 'Kind', 'Type', ...(abi ? ['Passed at'] : [])], rows);
}

export function kernelTables({ api, spirvVersion, capabilities, extensions, entryPoints }: Reflection): HTMLElement[] {
  const needs = {
    API: APIS[api],
    ...(spirvVersion && { 'SPIR-V': spirvVersion, Capabilities: capabilities.join(', ') }),
    Extensions: extensions.join(', ') || 'none',
  };
  return [
    html('h2', {}, 'Requirements'),
    html('dl', {}, ...Object.entries(needs).flatMap(([term, value]) => [html('dt', {}, term), html('dd', {}, value)])),
    ...entryPoints.flatMap((entry) => {
      const { name, sourceName = name, workGroupSize } = entry;
      const title = workGroupSize ? `${sourceName}, in groups of ${workGroupSize.join(' × ')}` : sourceName;
      return [html('h2', {}, title), parameterTable(entry)];
    }),
  ];
}
