// A host that is killed in the middle of an answer, a save and a write to the settings. The parent says when to go on.
import { once } from 'node:events';
import { open } from 'node:fs/promises';
// biome-ignore lint/style/noRestrictedImports: only tests run this file
import { startHost } from '@codalus/testkit';
import { type } from './faults.fixture.ts';

const [folder, userDataDir] = process.argv.slice(2);
const goOn = once(process, 'message');
const { host } = await startHost({ folder, userDataDir, watch: true });
await type(host, `${folder}/.env`, 'TYPED=1\n');
await host.chat.send({ conversation: (await host.chat.current()).id, text: 'Why?', context: [] });
await goOn;

// Both new files are written, and neither has taken the old one's place.
// Nothing else would keep a waiting write, and its open file, from being collected.
const stuck: unknown[] = [];
const anyFile = await open(process.execPath);
await anyFile.close();
Object.getPrototypeOf(anyFile).sync = () =>
  new Promise((resolve) => stuck.push(resolve) === 2 && process.kill(process.pid, 'SIGKILL'));
void host.documents.save({ path: `${folder}/.env` });
void host.settings.write({ target: 'workspace', key: 'ai.exclude', value: ['new'] });
