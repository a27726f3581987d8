// What a frame of a streaming answer costs the page in a conversation of 5,000 messages, beside an empty one.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { CHROMIUM_FLAGS, chromiumOnPath } from '@codalus/testkit';
import { chromium } from '@playwright/test';
import useRunFolder from '../../packages/testkit/src/run-folder.ts';
import {
  type Chat,
  chunksOf,
  costliestTaskDuring,
  longTasksIn,
  openChat,
  repeated,
  section,
} from './streaming-chat.ts';

const MESSAGES = 5000;
const ROUNDS = 3;
const FRAME_COUNTER = `
  window.frameCount = 0;
  requestAnimationFrame(function count() { frameCount++; requestAnimationFrame(count); });`;

/** Its conversation becomes one real turn, saved and then repeated. */
async function crowd({ ask, page, userData, restart }: Chat): Promise<void> {
  await (await ask(chunksOf(section(1), 40))).end();
  const name = readdirSync(userData, { recursive: true, encoding: 'utf8' }).find((each) =>
    /conversations.*\.jsonl$/.test(each),
  );
  const [header, ...events] = readFileSync(`${userData}/${name}`, 'utf8').split(/(?<=\n)/);
  writeFileSync(`${userData}/${name}`, header + events.join('').repeat(MESSAGES / 2));
  await restart();
  await page.locator('.chat-rail').waitFor();
}

const removeRunFolder = useRunFolder();
const browser = await chromium.launch({ executablePath: chromiumOnPath(), args: CHROMIUM_FLAGS });
const [empty, long] = [await openChat(browser), await openChat(browser)];
await crowd(long);
const sides = [empty, long].map((chat) => ({ chat, milliseconds: 0, frames: 0, tasks: [] as number[] }));
for (const { chat } of sides) await chat.page.evaluate(FRAME_COUNTER);
// The first round warms both pages up.
for (let round = 0; round <= ROUNDS; round++) {
  await empty.startOver();
  for (const side of sides) {
    const { ask, page, spent, takeLongTasks } = side.chat;
    const sample = (): Promise<[number, number]> => Promise.all([spent(), page.evaluate<number>('frameCount')]);
    const chunks = chunksOf(repeated(section, round === 0 ? 3000 : 8000), 4);
    const answer = await ask(chunks);
    await takeLongTasks();
    const before = await sample();
    await answer.stream(chunks.length);
    const after = await sample();
    await answer.end();
    if (round === 0) continue;
    side.milliseconds += after[0] - before[0];
    side.frames += after[1] - before[1];
    side.tasks.push(...(await takeLongTasks()));
  }
}
const [base = 0, crowded = 0] = sides.map(({ milliseconds, frames, tasks }, index) => {
  const name = index === 0 ? 'empty conversation' : `${MESSAGES.toLocaleString('en')} messages`;
  const perFrame = milliseconds / frames;
  console.log(`${name.padEnd(24)} ${perFrame.toFixed(2)} ms a frame, ${frames} frames, ${longTasksIn(tasks)}`);
  return perFrame;
});
console.log(`${'ratio'.padEnd(24)} ${(crowded / base).toFixed(2)} (at most 1.2)`);

const chunks = chunksOf(repeated(section, 8000), 4);
const answer = await long.ask(chunks);
const costliest = await costliestTaskDuring(browser, () => answer.stream(chunks.length).then(answer.end));
console.log(`${'the costliest task'.padEnd(24)} ${costliest.toFixed(0)} ms of processor time, in one more answer`);

await Promise.all([empty.close(), long.close()]);
await browser.close();
await removeRunFolder();
