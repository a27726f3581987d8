import { CodalusError, createEmitter, displayPath, isUntitled, type Verdict } from '@codalus/protocol';
import type { Processes } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import { readAvailability } from './availability.ts';
import type { Cleared } from './cleared.ts';
import { type ClearingTools, clearContext, nameOf, normalPath, recheck } from './context/clearing.ts';
import { plainText, screenOutput } from './context/program-output.ts';
import type { Availability, ClearedText, FileView, Gate } from './gate.ts';
import { gathered } from './gathered.ts';
import { oneLine } from './one-line.ts';
import { type Redacted, restoreSecrets, type Span } from './redaction/index.ts';
import { findKnownSecrets } from './redaction/known.ts';
import { createOpenRequests } from './requests/open-requests.ts';
import { localTime } from './requests/request-log.ts';
import { watchRules } from './rules/changes.ts';
import { createFileRules, type FileRules } from './rules/file-rules.ts';
import { createPersonalRules } from './rules/personal.ts';
import { savedRuleFiles } from './rules/rule-files.ts';
import { never } from './rules/survey.ts';
import { createSurveyStarter } from './rules/versions.ts';
import { createGuard } from './sandbox/guard.ts';
import { createKnownSecrets } from './secrets/known-secrets.ts';
import { createRedactor } from './secrets/redactor.ts';
import { remembering } from './secrets/remembering.ts';
import { createSmallFileReader, type ReadSmallFile } from './small-files.ts';

export interface GateOptions {
  workspace: Workspace;
  processes: Processes;
  /** Receives the request log, in whole lines. */
  log(text: string): void;
  /** Whether a question may come later, so that it pays to search for secret files ahead of it. */
  longLived?: boolean;
}

/** Typing in a rule file is announced at most this often. */
const ANNOUNCE_MILLISECONDS = 50;

function clearedText({ text, spans }: Redacted): ClearedText {
  return { text: text as Cleared, redactions: spans.length };
}

export function createGate(options: GateOptions): Gate {
  const { workspace, processes } = options;
  const closing = new AbortController();
  const changed = createEmitter();
  let announcing: NodeJS.Timeout | undefined;

  function log(lines: string[]): void {
    options.log(`${localTime(new Date())} ${lines.map(oneLine).join('\n')}\n`);
  }

  const watching = watchRules(workspace, () => {
    void requests.enforce();
    announcing ??= setTimeout(() => {
      announcing = undefined;
      changed.emit();
    }, ANNOUNCE_MILLISECONDS);
  });

  const read = createSmallFileReader();
  const readRuleFile: ReadSmallFile = async (path) => {
    const file = await read(path);
    if (file && !closing.signal.aborted) watching.follow(path);
    return file;
  };
  const files = savedRuleFiles(workspace, readRuleFile);
  const startSurveys = createSurveyStarter(workspace, files, readRuleFile, processes);
  const rules = createFileRules(workspace, files, startSurveys);
  const secrets = createKnownSecrets(workspace, read, processes, (message) => log([message]));
  const redactor = remembering(createRedactor(closing.signal), workspace);
  const gatherAvailability = gathered(() => readAvailability(files, workspace.folder));
  const requests = createOpenRequests(availability, workspace.trust, log);
  const tools: ClearingTools = { workspace, judge: judgeAll, rules, knownSecrets: secrets.current, redactor };

  async function availability(): Promise<Availability> {
    return (await gatherAvailability()).result;
  }

  async function judgeAll(paths: readonly string[]): Promise<Verdict[]> {
    if (paths.length === 0) return [];
    const [now, verdicts] = await Promise.all([availability(), rules(paths)]);
    return verdicts.map((verdict, index) => {
      if (!verdict.sent) return verdict;
      if (!now.on) return never(now.by === 'user' ? 'ai-off' : 'folder-off', oneLine(now.reason.replace(/\.$/, '')));
      // An untitled document holds what the user typed, not the folder's text.
      if (workspace.trust.isTrusted() || isUntitled(paths[index] ?? '')) return verdict;
      return never('restricted', "the folder isn't trusted (restricted mode)");
    });
  }

  const judgePersonal = createPersonalRules(workspace, rules, availability);

  async function judgeOne(judge: FileRules, path: string): Promise<Verdict> {
    const [verdict = never('unreadable', "it couldn't be judged")] = await judge([path]);
    return verdict;
  }

  async function viewUnder(judge: FileRules, given: string, wholeText?: string): Promise<FileView> {
    const verdict = await judgeOne(judge, given);
    if (!verdict.sent) {
      throw new CodalusError('never-sent', `${nameOf(workspace, given)} is never sent: ${verdict.reason}.`);
    }
    const path = normalPath(given);
    const original = wholeText ?? (await workspace.documents.read(path));
    const how = { path: displayPath(workspace.folder, path), known: await secrets.current([path]) };
    const redacted = await redactor(original, how);
    // Only these count in the edited text: a model's rename must still leave a secret recognisable by itself.
    const remembered = redacted.spans.flatMap(({ kind, start, end }) =>
      kind === 'remembered' ? original.slice(start, end) : [],
    );
    const restore: FileView['restore'] = (edit) => restoreSecrets(original, redacted, edit, { ...how, remembered });
    return { ...clearedText(redacted), path, original, redacted, restore };
  }

  async function clear(text: string): Promise<ClearedText> {
    return clearedText(await redactor(text, { known: await secrets.current() }));
  }

  if (options.longLived && workspace.settings.get('ai.enabled')) secrets.prepare();

  return {
    availability,
    judge: (path) => judgeOne(judgeAll, path),
    judgeAll,
    checkRules: rules,
    onChanged: changed.on,
    view: (path, wholeText) => viewUnder(judgeAll, path, wholeText),
    judgePersonal,
    viewPersonal: (path) => viewUnder(judgePersonal, path),
    async preview(path) {
      const { text, redactions } = await viewUnder(rules, path);
      return { text, redactions };
    },
    clear,
    async clearOutput(text, folder = workspace.folder) {
      const screened = await screenOutput(plainText(text), folder, rules);
      return clearedText(await redactor(screened.text, { known: await secrets.current(), isOutput: true }));
    },
    async clearAnswer(text) {
      // A model saw only cleared text, so what looks like a secret in its answer is made up, unless it is a known one.
      const known = await secrets.current();
      const found: Span[] = [];
      findKnownSecrets(text, known, found);
      return clearedText(found.length > 0 ? await redactor(text, { known }) : { text, spans: [] });
    },
    clearContext: (parts, maxCharacters = workspace.settings.get('ai.chat.maxContextCharacters')) =>
      clearContext(tools, parts, maxCharacters),
    recheck: (parts) => recheck(tools, parts),
    addSecrets: secrets.addSource,
    guard: createGuard({
      workspace,
      files,
      read,
      startSurveys,
      redact: async (text, path) => (await redactor(text, { path, known: await secrets.current() })).text,
    }),
    openRequest: requests.open,
    onRequestClosed: requests.onClosed,
    working: requests.working,
    onWorkingChanged: requests.onWorkingChanged,
    log: (line) => log([line]),
    dispose() {
      closing.abort();
      clearTimeout(announcing);
      watching.dispose();
      requests.dispose();
      secrets.dispose();
    },
  };
}
