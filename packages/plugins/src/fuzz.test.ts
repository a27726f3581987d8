import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunkSizes, cut, mutated, seeded, textOf } from '../../testkit/src/fuzz.ts';
import { scratchFolder, writeFiles } from '../../testkit/src/scratch.ts';
import { findInstalled } from './manifest.ts';
import { startProcess } from './process.ts';
import { MARK } from './runner/messages.ts';

test('any manifest is well-formed or has a fault that names the file, and reads the same in UTF-16', async () => {
  const root = scratchFolder();
  const json = mutated({
    apiVersion: 1,
    main: 'a.mjs',
    providers: { a: { needsKey: true } },
    tools: { b: { description: 'B', parameters: { type: 'object' } } },
    commands: { c: { title: 'C' } },
  }).map((value) => JSON.stringify(value));
  const holds = fc.asyncProperty(fc.oneof(json, json, textOf('{"apiVersion":1', '"tools":')), async (written) => {
    const text = written.toWellFormed();
    writeFiles(root, { 'a/plugin.json': text, 'b/plugin.json': Buffer.from(`\uFEFF${text}`, 'utf16le') });
    const [{ manifest, fault }, wide] = await findInstalled(root);
    expect([wide.manifest, wide.fault]).toEqual([manifest, fault]);
    if (!manifest) return void expect(fault).toMatch(/^plugin\.json/);
    const tables = [manifest.providers, manifest.tools, manifest.commands];
    expect(tables.map(Object.getPrototypeOf).every((each) => each === Object.prototype)).toBe(true);
    const [, tools, commands] = tables.map(Object.values);
    for (const words of [
      manifest.main,
      ...tools.map((each) => each.description),
      ...commands.map((each) => each.title),
    ])
      expect(words).toMatch(/^.{1,2000}$/s);
  });
  await fc.assert(holds, seeded(80));
});

test("a plugin's values arrive whole among whatever it prints, wherever the stream is cut", async () => {
  const said = fc.array(fc.tuple(textOf('{"id":1,"end":true}'), textOf('\u2028', MARK)));
  const holds = fc.asyncProperty(said, chunkSizes, async (pairs, sizes) => {
    const stdout = new PassThrough();
    const framed = (message) => `${MARK}${JSON.stringify({ id: 1, ...message })}\n`;
    const printed = pairs.map(([noise, value]) => noise + framed({ value })).join('') + framed({ end: true });
    const write = () => cut(Buffer.from(printed), sizes).map((chunk) => stdout.write(chunk));
    const processes = { start: async () => ({ stdout, stdin: { write }, exited: new Promise(() => {}) }) };
    const plugin = await startProcess({ processes, folder: '/', log() {} });
    const values = [];
    for await (const value of plugin.perform({}, { seconds: 60 })) values.push(value);
    expect(values).toEqual(pairs.map(([, value]) => value));
  });
  await fc.assert(holds, seeded(40));
});
