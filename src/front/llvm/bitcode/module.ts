// The module's block: its header, its globals, and the blocks inside it.
import { NO_ATTRIBUTES } from '../../../ir/annotation.ts';
import { type Constant, isConstant } from '../../../ir/constant.ts';
import { GlobalAlias, type GlobalValue, GlobalVariable, IrFunction } from '../../../ir/module.ts';
import { unsupported } from '../../../ir/problem.ts';
import type { PointerType, Type } from '../../../ir/type.ts';
import type { BitcodeDebugReader } from '../debug/read-bitcode.ts';
import { defaultAddressSpace, INDIRECT_FUNCTION, isDebugName, setLayout } from '../normalize.ts';
import { checkedAddressSpace } from '../type-checks.ts';
import { type AttributeGroup, readAttributeGroups, readAttributeLists } from './attributes.ts';
import { BodyReader } from './body.ts';
import { BlockId, LINKAGES } from './codes.ts';
import { readConstants } from './constants.ts';
import { MetadataTable } from './metadata.ts';
import type { Reader } from './reader.ts';
import { readTypes } from './types.ts';

const LOCAL_UNNAMED_ADDRESS = 2;

export enum ModuleCode {
  Version = 1,
  Triple = 2,
  DataLayout = 3,
  Assembly = 4,
  SectionName = 5,
  Variable = 7,
  Function = 8,
  Alias = 14,
  IndirectFunction = 15,
  SourceFileName = 16,
}

/** Since LLVM 5, names are in a string table. */
export const VERSION = 2;

export class ModuleReader {
  private readonly reader: Reader;
  private readonly strings: Uint8Array;
  private readonly metadata: MetadataTable;
  private readonly bodies: BodyReader;
  private readonly attributeGroups = new Map<number, AttributeGroup>();
  /** Entry 0 stands for none. */
  private readonly sections = [''];
  private readonly names = new Set<string>();
  /** In the order of their bodies. */
  readonly definitions: IrFunction[] = [];
  private readonly bookmarks = new Map<IrFunction, () => void>();
  /** With the value number of each one's initializer or aliasee. */
  private readonly initialized = new Map<GlobalVariable | GlobalAlias, number>();
  private layout = '';

  constructor(reader: Reader, strings: Uint8Array, DebugReader?: typeof BitcodeDebugReader) {
    this.reader = reader;
    this.strings = strings;
    this.metadata = new MetadataTable(reader, DebugReader);
    this.bodies = new BodyReader(reader, this.metadata);
  }

  /** Reads all but the bodies. */
  read(): void {
    const { reader } = this;
    const readBlock = (id: number): void => this.readBlock(id);
    setLayout(reader.module, '');
    while (reader.nextRecord(readBlock)) this.readRecord(reader.stream.code);
    if (this.bookmarks.size < this.definitions.length) unsupported("a function's body is missing");
    for (const [global, number] of this.initialized) {
      if (global.kind === 'alias') global.aliasee = this.constantAt(number, global.type);
      else global.initializer = this.constantAt(number, global.valueType);
    }
  }

  readBody(fn: IrFunction): void {
    this.bookmarks.get(fn)?.();
    this.bodies.read(fn);
  }

  skimKernel(kernel: IrFunction): boolean {
    this.bookmarks.get(kernel)?.();
    return this.bodies.skim(kernel);
  }

  private constantAt(number: number, type: Type): Constant {
    const value = this.reader.valueAt(number);
    return value && isConstant(value) && value.type === type
      ? value
      : unsupported('a global has an invalid initializer');
  }

  private readBlock(id: number): void {
    const { reader } = this;
    if (id === BlockId.Function) {
      const fn = this.definitions[this.bookmarks.size] ?? unsupported('a body belongs to no function');
      this.bookmarks.set(fn, reader.stream.bookmark());
    } else if (id === BlockId.Types) readTypes(reader);
    else if (id === BlockId.AttributeGroups) readAttributeGroups(reader, this.attributeGroups);
    else if (id === BlockId.AttributeLists) readAttributeLists(reader, this.attributeGroups);
    else if (id === BlockId.Constants) readConstants(reader);
    else if (id === BlockId.Metadata) this.metadata.readModuleBlock();
    else if (id === BlockId.MetadataKinds) this.metadata.readKinds();
    else if (id === BlockId.SyncScopes) while (reader.nextRecord()) reader.syncScopes.push(reader.text());
  }

  private readRecord(code: ModuleCode): void {
    const { reader } = this;
    const { module } = reader;
    if (code === ModuleCode.Function) this.readFunction();
    else if (code === ModuleCode.Variable) this.readVariable();
    else if (code === ModuleCode.Alias) this.readAlias();
    else if (code === ModuleCode.IndirectFunction) unsupported(INDIRECT_FUNCTION);
    else if (code === ModuleCode.SectionName) this.sections.push(reader.text());
    else if (code === ModuleCode.SourceFileName) module.sourceFileName = reader.text();
    else if (code === ModuleCode.Assembly) module.assembly = reader.text();
    else if (code === ModuleCode.Triple || code === ModuleCode.DataLayout) {
      if (code === ModuleCode.Triple) module.triple = reader.text();
      else this.layout = reader.text();
      setLayout(module, this.layout);
    } else if (code === ModuleCode.Version && reader.next() !== VERSION)
      unsupported('it is of an unknown version; use LLVM 14 or later');
  }

  private readName(): string {
    const { reader, strings, names } = this;
    const start = reader.unsigned();
    const end = start + reader.unsigned();
    if (end > strings.length) unsupported('a name lies outside the string table');
    const name = reader.decode(strings.subarray(start, end));
    if (name !== '' && names.has(name)) unsupported(`'@${name}' is defined twice`);
    names.add(name);
    return name;
  }

  private pointer(addressSpace: number): PointerType {
    return this.reader.types.pointer(checkedAddressSpace(addressSpace));
  }

  private readLinkage(global: GlobalValue): void {
    global.linkage = LINKAGES[this.reader.next()] ?? 'external';
  }

  private readVariable(): void {
    const { reader } = this;
    const name = this.readName();
    const valueType = reader.valueType();
    const marks = reader.next();
    const variable = new GlobalVariable(name, this.pointer(marks >> 2), valueType);
    const initializer = reader.next();
    if (initializer !== 0) this.initialized.set(variable, initializer - 1);
    this.readLinkage(variable);
    variable.align = reader.alignment();
    variable.section = this.sections[reader.next()] ?? '';
    // Visibility, thread locality and unnamed_addr.
    reader.skip(3);
    const isSetOutside = reader.optional() !== 0;
    variable.isConstant = (marks & 1) !== 0 && !isSetOutside;
    // DLL storage and comdat.
    reader.skip(2);
    variable.attributes = reader.attributeLists[reader.optional()]?.function ?? NO_ATTRIBUTES;
    reader.module.variables.push(variable);
    reader.values.push(variable);
  }

  private readAlias(): void {
    const { reader } = this;
    const name = this.readName();
    const valueType = reader.type();
    const type = this.pointer(reader.next());
    const alias = new GlobalAlias(name, type, valueType, reader.constants.poison(type));
    this.initialized.set(alias, reader.next());
    this.readLinkage(alias);
    reader.module.aliases.push(alias);
    reader.values.push(alias);
  }

  private readFunction(): void {
    const { reader } = this;
    const name = this.readName();
    const typeNumber = reader.next();
    const type = reader.typeAt(typeNumber);
    if (type.kind !== 'function') unsupported(`'@${name}' has no function type`);
    const fn = new IrFunction(name, this.pointer(0), type);
    fn.callingConvention = reader.unsigned();
    const isDefinition = reader.next() === 0;
    this.readLinkage(fn);
    const attributes = reader.attributeLists[reader.next()];
    reader.skip(1);
    fn.section = this.sections[reader.next()] ?? '';
    // Visibility and collector.
    reader.skip(2);
    fn.isOptimized = reader.remaining > 0 && reader.next() === LOCAL_UNNAMED_ADDRESS && isDefinition;
    // Prologue, DLL storage, comdat, prefix, personality and preemption.
    reader.skip(6);
    fn.type = this.pointer(reader.remaining > 0 ? reader.next() : defaultAddressSpace(reader.module.layout, 'P'));
    fn.attributes = attributes?.function ?? NO_ATTRIBUTES;
    fn.resultAttributes = attributes?.result ?? NO_ATTRIBUTES;
    const pointees = reader.parameterPointees.get(typeNumber);
    for (const argument of fn.arguments) {
      argument.attributes = attributes?.parameters[argument.id] ?? NO_ATTRIBUTES;
      argument.pointeeHint = pointees?.[argument.id];
    }
    if (isDefinition) this.definitions.push(fn);
    if (isDefinition || !isDebugName(name)) reader.module.functions.push(fn);
    reader.values.push(fn);
  }
}
