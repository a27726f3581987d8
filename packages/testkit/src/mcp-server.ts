import type { McpServerEntry } from '@codalus/protocol';
import { scratchFolder } from './scratch.ts';

const SCRIPTED = `
const send = (message) => process.stdout.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\\n');
const tool = (name, more) => ({ name, inputSchema: { type: 'object' }, ...more });
const text = (text) => ({ content: [{ type: 'text', text }] });
const on = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } }),
  'tools/list': () => ({ tools: [tool('echo'), tool('pid')] }),
  'tools/call': ({ name, arguments: input }) => text(name === 'pid' ? String(process.pid) : JSON.stringify(input)),
};
let rest = '';
process.stdin.setEncoding('utf8').on('data', (chunk) => {
  const lines = (rest + chunk).split('\\n');
  rest = lines.pop();
  for (const { id, method, params } of lines.map((line) => JSON.parse(line))) {
    if (id === undefined) continue;
    new Promise((resolve) => resolve(on[method](params))).then(
      (result) => send({ id, result }),
      (error) => send({ id, error: { code: -32603, message: error.message } }),
    );
  }
});
`;

/** A small server with the tools `echo` and `pid`. `script` makes it misbehave, by changing the handlers in `on`. */
export function scriptedMcpServer(script = '', more: McpServerEntry = {}): McpServerEntry {
  const path = `${scratchFolder({ 'server.cjs': SCRIPTED + script })}/server.cjs`;
  return { command: process.execPath, ...more, args: [path, ...(more.args ?? [])] };
}
