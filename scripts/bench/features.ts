// Times the features once each, through the interfaces that users call, on a copy of a git repository.
// node --import=tsx scripts/bench/features.ts [FOLDER] [--only PART,PART] [--profiles DIR] [--disposable]
// The default folder is this checkout. With --disposable there is no copy, and uncommitted work in FOLDER is lost.
import { realpathSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { checkout, startModelServer } from '@codalus/testkit';
import useRunFolder from '../../packages/testkit/src/run-folder.ts';
import { timeAgentEdits, timeAgentTerminals, timeSubagents } from './features/agent-tools.ts';
import { timeAgent, timeChat } from './features/assistant.ts';
import { timeAcp, timeCommands, timeMcp } from './features/commands.ts';
import { timeConnect, timeOwnNode, timeRemoteServers, timeSignIn, timeWeb } from './features/connections.ts';
import { timeChatControls, timeDebugControls, timeDocuments, timeRefactoring, timeSetup } from './features/controls.ts';
import { timeDebuggers } from './features/debuggers.ts';
import { timeFiles, timeGit, timeTools } from './features/editing.ts';
import { timeExternalAgent, timeMcpServers, timePlugins } from './features/extending.ts';
import { timeClaudeCode, timeConversations, timeGuarded, timeWriting } from './features/helping.ts';
import { timeLanguageServers, timeLinters } from './features/languages.ts';
import { timeDrawing, timePage } from './features/page.ts';
import { timeProviders } from './features/providers.ts';
import { timeRemotes } from './features/remotes.ts';
import { timeRunners } from './features/runners.ts';
import { timeBuilds, timeJobs, timeProfiler } from './features/running.ts';
import { timeImport, timeRecovery } from './features/starting.ts';
import { subjectOf } from './features/subject.ts';
import { startTable } from './features/table.ts';
import { openWindow, userDataFor } from './features/window.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, profiles: { type: 'string' }, disposable: { type: 'boolean' } },
});
const [given] = positionals;
if (values.disposable && !given) throw new Error('--disposable needs a folder.');
const wants = (part: string): boolean => values.only?.split(',').includes(part) ?? true;
const profiling = values.profiles ? ['--cpu-prof', `--cpu-prof-dir=${realpathSync(values.profiles)}`] : [];
const program = [process.execPath, ...profiling, `${checkout}apps/cli/bin/codalus.js`];

const removeRunFolder = useRunFolder();
const model = await startModelServer();
model.always('Some words of an answer. '.repeat(80));
try {
  const subject = subjectOf(realpathSync(given ?? checkout), values.disposable ?? false);
  console.log(`${subject.files.length} tracked files. Small: ${subject.small}. Large: ${subject.large}.`);
  console.log('"Blocked" is the longest time for which the host, or the page, answered nothing.');
  const line = { program, model, userDataDir: userDataFor(model) };
  const window = await openWindow(subject, line.userDataDir, program);
  try {
    const parts = {
      files: timeFiles,
      documents: timeDocuments,
      git: timeGit,
      tools: timeTools,
      chat: timeChat,
      controls: timeChatControls,
      agent: timeAgent,
      edits: timeAgentEdits,
      terminals: timeAgentTerminals,
      subagents: timeSubagents,
      builds: timeBuilds,
      profiler: timeProfiler,
      writing: timeWriting,
      conversations: timeConversations,
      guarded: timeGuarded,
      servers: timeMcpServers,
      plugins: timePlugins,
      external: timeExternalAgent,
    };
    for (const [name, part] of Object.entries(parts))
      if (wants(name))
        await part(startTable(`The window's socket: ${name}`, window.watchBlocks), subject, window, model);
    if (wants('page'))
      await timePage(subject, window, async () => {
        await timeMcp(startTable('codalus mcp'), subject, line);
        await timeClaudeCode(startTable("Claude Code's IDE server", window.watchBlocks), subject, window);
      });
  } finally {
    await window.stop();
  }
  const withOwnWindows = {
    remotes: timeRemotes,
    jobs: timeJobs,
    drawing: timeDrawing,
    web: timeWeb,
    'remote-servers': timeRemoteServers,
    'sign-in': timeSignIn,
    connect: timeConnect,
    'own-node': timeOwnNode,
    import: timeImport,
    recovery: timeRecovery,
    refactoring: timeRefactoring,
    setup: timeSetup,
    providers: timeProviders,
    languages: timeLanguageServers,
    linters: timeLinters,
    debuggers: timeDebuggers,
    breakpoints: timeDebugControls,
    runners: timeRunners,
  };
  for (const [name, part] of Object.entries(withOwnWindows)) if (wants(name)) await part(line, subject);
  if (wants('commands')) await timeCommands(startTable('Whole commands'), subject, line);
  if (wants('acp')) await timeAcp(startTable('codalus acp'), subject, line);
} finally {
  await model.close();
  await removeRunFolder();
}
