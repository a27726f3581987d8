import { startHost } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { callerOn } from './commands.fixture.ts';

test.skipIf(process.platform === 'win32')('a terminal that pauses within an encoded secret shows no half', async () => {
  const encoded = btoa(`ghp_${'aB3dE6gH9'.repeat(4)}`);
  const files = { first: `Start here\n${encoded.slice(0, 24)}\n`, rest: `${encoded.slice(24)}\nAll done\n` };
  const { call } = await callerOn(startHost({ files }));
  const command = 'stty -echo; cat first; read answer; cat rest';
  let told = (await call('run_command', { command, interactive: true }, 'outside-sandbox')).text;
  const readUntil = (words) =>
    eventually(async () => {
      told += (await call('check_terminal_state', {})).text;
      expect(told).toContain(words);
    });
  await readUntil('Start here');
  told += (await call('terminal_input', { text: 'go' }, 'allow')).text;
  await readUntil('All done');
  expect(told).toContain('[redacted]');
  expect(told).not.toContain(encoded.slice(8, 16));
});
