import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunkSizes, cut, mutated, runOf, seeded, textOf } from '../../testkit/src/fuzz.ts';
import { scratchFolder } from '../../testkit/src/scratch.ts';
import { accountOf, targetOf } from './config/entries.ts';
import { prepareLaunch } from './config/launch.ts';
import { createSources } from './config/sources.ts';
import { textOf as contentText } from './tools/content.ts';
import { namedFiles } from './tools/named-files.ts';
import { modelNames } from './tools/names.ts';
import { repairSchema } from './tools/schema.ts';
import { programTransport } from './transports/stdio.ts';

test("a server's messages come out whole among its log lines, wherever the stream is cut", async () => {
  const message = textOf('\u2028').map((text) => ({ jsonrpc: '2.0', id: 1, result: { text } }));
  const logged = runOf('{', '}', '"id":1', 'é').map((text) => `${text}.`);
  const holds = fc.asyncProperty(fc.array(fc.oneof(message, logged)), chunkSizes, async (lines, sizes) => {
    const [stdout, heard] = [new PassThrough(), []];
    const program = { stdout, exited: finished(stdout).then(() => ({ code: 0 })), stderrText: () => '' };
    const transport = programTransport(
      {},
      { processes: { start: async () => program }, log: (text) => heard.push(text.trim()) },
    );
    const closed = new Promise((onclose) =>
      Object.assign(transport, { onclose, onmessage: (each) => heard.push(each) }),
    );
    await transport.start();
    const printed = lines.map((line) => (line.jsonrpc ? JSON.stringify(line) : line)).join('\r\n');
    for (const chunk of cut(Buffer.from(printed), sizes)) stdout.write(chunk);
    stdout.end();
    await closed;
    expect(heard).toEqual(lines);
  });
  await fc.assert(holds, seeded(60));
});

test('any mcp.json gives a problem, or servers that each have a fault or one thing to reach', async () => {
  const home = scratchFolder({ '.agents/mcp.json': '' });
  const mcpServers = {
    a: { command: 'a', args: ['b'], env: { C: 'd' }, secretEnv: ['E'] },
    b: { type: 'http', url: 'https://a.invalid', headers: { C: 'd' }, secretHeaders: ['E'] },
  };
  const json = mutated({ mcpServers }).map((value) => JSON.stringify(value));
  const holds = fc.asyncProperty(fc.oneof(json, json, textOf('{"mcpServers":', '"a":', 'null')), async (text) => {
    const workspace = {
      userDataDir: home,
      settings: { get: () => ({}) },
      documents: { unsaved: () => [], read: async () => text },
    };
    const { definitions, problems } = await createSources(workspace, home).read();
    for (const { message } of problems) expect(message).toMatch(/^(Line \d+ isn't JSON|The servers go inside)/);
    for (const server of definitions.filter(({ fault }) => !fault)) {
      expect([server.entry.command, server.entry.url].filter(Boolean)).toHaveLength(1);
      expect(targetOf(server.entry) && accountOf(server, 'E')).toMatch(/^mcp /);
    }
  });
  await fc.assert(holds, seeded(150));
});

test("only the variables that are set are filled in to a server's arguments", async () => {
  const workspace = { folder: '/app', userDataDir: '/data' };
  const options = { workspace, processes: { environment: async () => ({ A: '$&' }) } };
  const variable = (name) => `\${${name}}`;
  const holds = fc.asyncProperty(
    runOf(...['A', 'B', 'constructor', '__proto__'].map(variable), '$', '}', 'A'),
    async (text) => {
      const { command } = await prepareLaunch(
        { id: 'a', source: 'workspace', entry: { command: 'a', args: [text] } },
        options,
      );
      expect(command.args).toEqual([text.split(variable('A')).join('$&')]);
    },
  );
  await fc.assert(holds, seeded(60));
});

test('any schema is refused, or mended into a plain object that needs no more mending', () => {
  const schema = mutated({
    type: 'object',
    properties: { a: { type: ['array', 'null'], items: { $ref: '#/$defs/b' } }, c: { enum: [1], default: 1 } },
    required: ['a'],
    oneOf: [{ properties: { d: { type: 'string', minLength: 1 } }, required: ['d'] }, { $ref: '#/$defs/b' }],
    $defs: { b: { properties: { self: { $ref: '#' }, odd: { $ref: '#/constructor/prototype' } } } },
  });
  const holds = fc.property(schema, (given) => {
    const { parameters, fault } = repairSchema(given);
    if (fault) return;
    const { type, properties, required = [] } = parameters;
    expect([type, required.filter((name) => !Object.hasOwn(properties, name))]).toEqual(['object', []]);
    expect(JSON.stringify(parameters)).not.toContain('"$ref":');
    expect(repairSchema(parameters)).toEqual({ parameters });
  });
  fc.assert(holds, seeded(150));
});

test('any tools get names that every provider takes, and no two the same', () => {
  const name = runOf('a', '_', '__', '.', '1', '-', '😀', 'b'.repeat(30));
  const tools = fc.uniqueArray(fc.record({ server: name, tool: name }), { selector: (each) => JSON.stringify(each) });
  const holds = fc.property(tools, (given) => {
    const names = modelNames(given);
    expect(new Set(names.filter((each) => /^[a-z_][\w-]{0,63}$/i.test(each))).size).toBe(given.length);
  });
  fc.assert(holds, seeded());
});

test('any result is text, without that of a never-sent file', async () => {
  const others = mutated([
    { type: 'text', text: 'a' },
    { type: 'image', data: 'YQ==', mimeType: 'image/png' },
    { type: 'resource_link', name: 'b', uri: 'file:///b' },
  ]);
  const holds = fc.asyncProperty(others, async (parts) => {
    const hidden = { type: 'resource', resource: { uri: 'file:///.env', text: 'HIDDEN' } };
    const text = await contentText([...parts, hidden], async (uri) => uri.endsWith('.env'));
    expect(text).toMatch(/never sent\]$/);
    expect(text).not.toMatch(/HIDDEN|\[object |undefined/);
  });
  await fc.assert(holds, seeded(150));
});

test("a never-sent file is noticed at any depth of a call's arguments, beside anything", async () => {
  const folder = scratchFolder({ '.env': '' });
  const gate = { checkRules: async (paths) => paths.map((path) => ({ sent: !path.endsWith('/.env'), rule: 'name' })) };
  const name = fc.constantFrom('.env', ' "./.env" ', '~/.env', `file://${folder}/%2Eenv`);
  const keys = fc.array(fc.constantFrom('a', 'path', '__proto__', 'constructor', 0));
  const holds = fc.asyncProperty(name, keys, runOf('file:', 'a/', '%', '~', '\0', 'b'), async (given, path, other) => {
    const input = path.reduce((inner, key) => (key === 0 ? [other, inner] : { [key]: inner, other }), given);
    expect((await namedFiles(input, { gate, folder, home: folder })).neverSent).not.toEqual([]);
  });
  await fc.assert(holds, seeded(60));
});
