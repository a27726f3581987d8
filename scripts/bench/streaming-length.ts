// What a chunk costs the page in the last fifth of a 200 KB answer, beside the first fifth. Two pages draw the two
// fifths at the same time, a frame's worth of chunks at once, so that load and dropped frames favour neither. Then they
// change places. The rest of each answer streams at the full rate. Arguments: the rounds, and a word of a shape's name.
import { CHROMIUM_FLAGS, chromiumOnPath } from '@codalus/testkit';
import { chromium } from '@playwright/test';
import useRunFolder from '../../packages/testkit/src/run-folder.ts';
import {
  type Answer,
  type Chat,
  chunksOf,
  costliestTaskDuring,
  longTasksIn,
  openChat,
  repeated,
  section,
} from './streaming-chat.ts';

const ROUNDS = Number(process.argv[2] ?? 2);
const CHARACTERS = 200_000;
const CHUNK = 25;
/** At 1,000 chunks and 60 frames a second. */
const CHUNKS_IN_A_FRAME = 16;
const DRAWN = 'new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))';

const SHAPES = {
  'prose and code': repeated(section, CHARACTERS),
  'one code block': `\`\`\`ts\n${repeated((at) => `export const value${at} = compute(${at}, 'a name');\n`, CHARACTERS)}\`\`\``,
  'one list': repeated((at) => `- Item ${at} has a **few** words, and some \`code\` after them.\n`, CHARACTERS),
};

interface Side {
  chat: Chat;
  answer: Answer;
}

/** The garbage of the answer before must not count against this one's start. */
async function begin(chat: Chat, chunks: string[]): Promise<Side> {
  await chat.startOver();
  await chat.tools.send('HeapProfiler.collectGarbage');
  const answer = await chat.ask(chunks);
  await chat.takeLongTasks();
  return { chat, answer };
}

async function drawFrame({ chat: { tools }, answer }: Side): Promise<void> {
  await new Promise<void>((resolve) => {
    tools.on('Network.webSocketFrameReceived', function listen({ response }) {
      if (!response.payloadData.includes('agent_message_chunk')) return;
      tools.off('Network.webSocketFrameReceived', listen);
      resolve();
    });
    answer.send(CHUNKS_IN_A_FRAME);
  });
  await tools.send('Runtime.evaluate', { expression: DRAWN, awaitPromise: true });
}

/** The microseconds that a chunk costs each side. */
async function drawTogether(sides: Side[], frames: number): Promise<number[]> {
  const spent = (): Promise<number[]> => Promise.all(sides.map(({ chat }) => chat.spent()));
  for (const { chat } of sides) await chat.tools.send('Runtime.evaluate', { expression: DRAWN, awaitPromise: true });
  const before = await spent();
  for (let frame = 0; frame < frames; frame++) await Promise.all(sides.map(drawFrame));
  return (await spent()).map((after, side) => (1000 * (after - (before[side] ?? 0))) / frames / CHUNKS_IN_A_FRAME);
}

const removeRunFolder = useRunFolder();
const browser = await chromium.launch({ executablePath: chromiumOnPath(), args: CHROMIUM_FLAGS });
const chats = [await openChat(browser), await openChat(browser)] as const;
await Promise.all(chats.map(({ tools }) => tools.send('Network.enable')));

for (const [name, text] of Object.entries(SHAPES).filter(([each]) => each.includes(process.argv[3] ?? ''))) {
  const chunks = chunksOf(text, CHUNK);
  const frames = Math.floor(chunks.length / 5 / CHUNKS_IN_A_FRAME);
  const fifth = frames * CHUNKS_IN_A_FRAME;
  // This fifth isn't counted: it has both pages compile what the shape needs.
  let [behind, ahead] = await Promise.all([begin(chats[0], chunks.slice(0, fifth)), begin(chats[1], chunks)]);
  await Promise.all([behind.answer.stream(fifth), ahead.answer.stream(fifth)]);
  await behind.answer.end();
  await ahead.chat.takeLongTasks();
  const total = { first: 0, last: 0 };
  const [ratios, tasks, costliest]: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    costliest.push(await costliestTaskDuring(browser, () => ahead.answer.stream(chunks.length - 2 * fifth)));
    behind = await begin(behind.chat, round < ROUNDS - 1 ? chunks : chunks.slice(0, fifth));
    const [first = 0, last = 0] = await drawTogether([behind, ahead], frames);
    costliest.push(await costliestTaskDuring(browser, ahead.answer.end));
    tasks.push(...(await ahead.chat.takeLongTasks()));
    total.first += first / ROUNDS;
    total.last += last / ROUNDS;
    ratios.push(last / first);
    [behind, ahead] = [ahead, behind];
  }
  await ahead.answer.end();
  const costs = `first fifth ${total.first.toFixed(0)} µs a chunk, last ${total.last.toFixed(0)}`;
  const ratio = `ratio ${(total.last / total.first).toFixed(2)} (rounds: ${ratios.map((each) => each.toFixed(2)).join(' ')})`;
  console.log(`${name.padEnd(16)} ${costs}, ${ratio}`);
  console.log(
    `${''.padEnd(16)} ${longTasksIn(tasks)}; the costliest used ${Math.max(...costliest).toFixed(0)} ms of processor time`,
  );
}

await Promise.all(chats.map((chat) => chat.close()));
await browser.close();
await removeRunFolder();
