import type { Runtime } from 'node:inspector';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { MOST_VARIABLES } from '../inspection.ts';
import type { Inspector } from './inspector.ts';
import type { Renames } from './renames.ts';

type Value = Runtime.RemoteObject;

/** What a reference to variables stands for. */
export interface Container {
  inspector: Inspector;
  objectId: string;
  /** For a scope that can be changed: its frame, and its place in that frame's chain. */
  scope?: { callFrameId: string; scopeNumber: number };
  renames?: Renames;
  /** The frame's `this`, shown first. */
  self?: Value;
  /** Stands for this getter of the object, which runs only when it is opened. */
  getter?: string;
  /** For a prototype: the object that its getters are about. */
  receiver?: string;
  /** An ordinary object, so no proxy, with more properties than its preview shows. */
  mayBeLarge?: boolean;
}

export interface Evaluated {
  result: Value;
  exceptionDetails?: Runtime.ExceptionDetails;
}

/** Objects in this group are let go when the program goes on. */
export const PAUSE_GROUP = 'codalus';
/** Every CommonJS file has these, and so do the helpers that compilers add. */
const NOISE = /^(__(defProp|name|getOwnProp\w+|hasOwnProp|export|copyProps|toCommonJS|toESM|create|getProtoOf))$/;

const firstLine = (text = ''): string => text.split('\n', 1)[0] ?? '';

function describeProperty({ type, subtype, value = '' }: Runtime.PropertyPreview): string {
  if (type === 'string') return JSON.stringify(value);
  if (type === 'function') return 'ƒ';
  if (type === 'accessor') return '(…)';
  return subtype === undefined && value === 'Object' ? '{…}' : firstLine(value);
}

function describePreview({
  type,
  subtype,
  description = '',
  properties,
  entries,
  overflow,
}: Runtime.ObjectPreview): string {
  if (type === 'string') return JSON.stringify(description);
  if (type !== 'object' || ['null', 'date', 'regexp', 'error'].includes(subtype ?? '')) return firstLine(description);
  const isList = subtype === 'array' || subtype === 'typedarray';
  const parts = entries
    ? entries.map(({ key, value }) => [key, value].flatMap((each) => (each ? describePreview(each) : [])).join(' => '))
    : properties.map((each) => `${isList && /^\d+$/.test(each.name) ? '' : `${each.name}: `}${describeProperty(each)}`);
  const inside = [...parts, ...(overflow ? ['…'] : [])].join(', ');
  const name = description === 'Object' ? '' : `${description.replace(/^Array\(/, '(')} `;
  return isList ? `${name}[${inside}]` : `${name}{${inside}}`;
}

export function describeValue({ type, value, description, preview, unserializableValue, subtype }: Value): string {
  if (type === 'string') return JSON.stringify(value);
  if (type === 'function') {
    const head = firstLine(description).replace(/\{.*/s, '').trimEnd();
    return head.startsWith('class') ? head : `ƒ ${head.replace(/^function\s*/, '').slice(0, 100)}`;
  }
  if (preview && subtype !== 'internal#entry') return describePreview(preview);
  return firstLine(description ?? unserializableValue ?? String(value));
}

/** The value as an argument of a call. */
export function argumentOf({ objectId, unserializableValue, value }: Value): Runtime.CallArgument {
  return objectId ? { objectId } : unserializableValue ? { unserializableValue } : { value };
}

export function resultOf({ result, exceptionDetails }: Evaluated): Value {
  if (!exceptionDetails) return result;
  throw new Error(exceptionDetails.exception ? describeValue(exceptionDetails.exception) : exceptionDetails.text);
}

/** Calls a function inside the program, with an object of the program as `this`. */
export async function callOn(
  { inspector, objectId }: Container,
  functionDeclaration: string,
  args: Runtime.CallArgument[] = [],
  more: object = {},
): Promise<Value> {
  const params = { objectId, functionDeclaration, arguments: args, objectGroup: PAUSE_GROUP, silent: true, ...more };
  return resultOf(await inspector.send<Evaluated>('Runtime.callFunctionOn', params));
}

export type Refer = (container: Container) => number;

export function variableOf(name: string, value: Value, inspector: Inspector, refer: Refer): DebugProtocol.Variable {
  const { objectId, type, subtype, className, description = '', preview } = value;
  const mayBeLarge = subtype === undefined && preview?.overflow;
  const length = subtype === 'array' || subtype === 'typedarray' ? /\((\d+)\)$/.exec(description)?.[1] : undefined;
  return {
    name,
    value: describeValue(value),
    type: className ?? subtype ?? type,
    variablesReference: objectId && type !== 'symbol' ? refer({ inspector, objectId, mayBeLarge }) : 0,
    indexedVariables: length ? Number(length) : undefined,
  };
}

const SLICE = `function (start, count) {
  const part = Object.create(null);
  for (let index = start; index < start + count; index++) if (index in this) part[index] = this[index];
  return part;
}`;

/** The object whose properties are listed, and how many it leaves out. */
type Part = { objectId?: string; more?: number };

const COUNT = 'function () { return Reflect.ownKeys(this).length; }';
const HEAD = `function (count) {
  const part = Object.create(null);
  for (const key of Reflect.ownKeys(this).slice(0, count))
    Object.defineProperty(part, key, Object.getOwnPropertyDescriptor(this, key));
  return part;
}`;

/** V8 would take seconds to describe every property of a huge object, so it gets a copy of those that are shown. */
async function shownPartOf(container: Container): Promise<Part> {
  const shown = MOST_VARIABLES - 1;
  const count: number = container.mayBeLarge ? (await callOn(container, COUNT)).value : 0;
  if (count <= MOST_VARIABLES) return container;
  return { objectId: (await callOn(container, HEAD, [{ value: shown }])).objectId, more: count - shown };
}

export async function namesIn(inspector: Inspector, objectId: string | undefined): Promise<string[]> {
  const params = { objectId, ownProperties: true };
  const { result } = await inspector.send<Runtime.GetPropertiesReturnType>('Runtime.getProperties', params);
  return result.map(({ name }) => name);
}

export async function variablesOf(
  container: Container,
  { filter, start, count }: DebugProtocol.VariablesArguments,
  refer: Refer,
): Promise<DebugProtocol.Variable[]> {
  const { inspector, self, getter, renames, receiver = container.objectId } = container;
  if (getter !== undefined) {
    const read = 'function (name) { return this[name]; }';
    return [
      variableOf(
        getter,
        await callOn(container, read, [{ value: getter }], { generatePreview: true }),
        inspector,
        refer,
      ),
    ];
  }
  const { objectId, more }: Part =
    filter === 'indexed'
      ? await callOn(container, SLICE, [{ value: start }, { value: count }])
      : await shownPartOf(container).catch(() => container);
  const found = await inspector.send<Record<string, Runtime.PropertyDescriptor[] | undefined>>(
    'Runtime.getProperties',
    {
      objectId,
      ownProperties: true,
      generatePreview: true,
      nonIndexedPropertiesOnly: filter === 'named',
    },
  );
  const properties = [found.result, found.privateProperties, found.internalProperties].flatMap((list) => list ?? []);
  const describe = (name: string, value: Value): DebugProtocol.Variable =>
    name === '[[Prototype]]'
      ? variableOf(name, { ...value, preview: undefined, subtype: undefined }, inspector, (prototype) =>
          refer({ ...prototype, receiver }),
        )
      : variableOf(renames?.original(name) ?? name, value, inspector, refer);
  const shown = properties.filter(({ name }) => !NOISE.test(name) && name !== '[[FunctionLocation]]');
  return [
    ...(self ? [variableOf('this', self, inspector, refer)] : []),
    ...shown.map(({ name, value }) =>
      value
        ? describe(name, value)
        : { name, value: '(…)', variablesReference: refer({ inspector, objectId: receiver, getter: name }) },
    ),
    ...(more ? [{ name: '…', value: `${more} more`, variablesReference: 0 }] : []),
  ];
}
