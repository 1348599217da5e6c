// What the parts of the text reader share while they read one module.
import type { Attributes, MetadataNode } from '../../../ir/annotation.ts';
import type { ConstantTable } from '../../../ir/constant.ts';
import type { GlobalValue, Module } from '../../../ir/module.ts';
import type { Type, TypeTable } from '../../../ir/type.ts';
import type { SourceLocation } from '../../../support/diagnostic.ts';
import type { SourceText } from '../../../support/source-text.ts';
import type { TextDebugReader } from '../debug/read-text.ts';
import { Lexer, type Name } from './lexer.ts';
import type { Entity } from './outline.ts';
import type { Scope } from './scope.ts';

export class Parser {
  readonly lexer: Lexer;
  readonly module: Module;
  readonly types: TypeTable;
  readonly constants: ConstantTable;
  readonly typeDefinitions = new Map<Name, Entity>();
  readonly namedTypes = new Map<Name, Type>();
  /** Types that are one word, such as `i32`. */
  readonly wordTypes = new Map<string, Type>();
  /** What the type that was read last points to, if it was written as a typed pointer. */
  pointee: Type | undefined = undefined;
  hasByteTypes = false;
  /** Whether Volute printed this IR between two passes. */
  hasPassState = false;
  readonly attributeGroups = new Map<Name, Attributes>();
  readonly globals = new Map<Name, GlobalValue>();
  readonly nodeDefinitions = new Map<Name, Entity>();
  readonly nodes = new Map<Name, MetadataNode>();
  /** Nodes that are in use and whose operands are yet to be read. */
  readonly unreadNodes: [MetadataNode, Entity][] = [];
  /** By debug node. */
  readonly locations = new Map<Name, SourceLocation | undefined>();
  readonly scopeFiles = new Map<Name, string>();
  debug: TextDebugReader | undefined = undefined;
  /** Of the function that is being read. */
  scope: Scope | undefined = undefined;
  /** Where the construct starts that a check shared with the bitcode reader is about. */
  subject = 0;

  constructor(source: SourceText, module: Module) {
    this.lexer = new Lexer(source);
    this.module = module;
    this.types = module.types;
    this.constants = module.constants;
  }
}
