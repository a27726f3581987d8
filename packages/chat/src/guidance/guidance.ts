import type { Cleared } from '@codalus/gate';
import { type GuidanceOverview, type GuidanceReport, isInHistory, type SkillSummary } from '@codalus/protocol';
import type { AgentTurn } from '../agent.ts';
import { compose } from './compose.ts';
import { type FoundRules, findRules, globalRulesPath } from './rule-files.ts';
import { readSkill, type SkillText } from './skill-reading.ts';
import { createSkill, type FoundSkills, findSkills, hasSkills, invokedName } from './skills.ts';
import type { GuidanceSources } from './sources.ts';

interface Occasion {
  tools: string[];
  /** The model's whole window, in characters. */
  room: number;
  /** Those that the conversation has attached, read or edited. */
  files: string[];
}

/** What the user has added in one conversation. */
interface Choices {
  /** As typed. */
  rules?: string;
  invoked: ReadonlySet<string>;
}

/** The user's rules and skills. Every call reads them afresh, through the gate. */
export interface Guidance {
  /** What follows a request's instructions. The turn and the request log are told what that is. */
  forRequest(turn: AgentTurn, occasion: Occasion): Promise<Cleared | undefined>;
  /** A subagent follows the rules of its parent's conversation. A model wrote its question, so that invokes no skill. */
  forSubagent(turn: AgentTurn, occasion: Occasion): Promise<Cleared | undefined>;
  /** What applies with these files attached. */
  overview(files: readonly string[]): Promise<GuidanceOverview>;
  skills(): Promise<SkillSummary[]>;
  hasSkills(): Promise<boolean>;
  /** Resolves with its path. */
  createSkill(name: string): Promise<string>;
  readSkill(request: { name: string; path?: string }, conversation: string): Promise<SkillText>;
}

const NO_SKILLS: FoundSkills = { skills: [], leftOut: [] };
const NO_REPORT = JSON.stringify({ sent: [], offered: [], leftOut: [] } satisfies GuidanceReport);

const summariesOf = ({ skills }: FoundSkills): SkillSummary[] =>
  skills.map(({ name, description, path }) => ({ name, description, path }));

export function createGuidance(sources: GuidanceSources): Guidance {
  const { workspace, gate } = sources;
  const reported = new WeakMap<AgentTurn, string>();
  /** As of each conversation's last request with tools, for those tools. */
  const choicesIn = new Map<string, Choices>();
  /** Where the last request with tools found each skill. */
  let skillPaths = new Map<string, string>();

  async function rulesFor(files: readonly string[]): Promise<FoundRules> {
    return workspace.settings.get('ai.rules.enabled') ? findRules(sources, files) : { rules: [], leftOut: [] };
  }

  function announce(turn: AgentTurn, guidance: GuidanceReport): void {
    const key = JSON.stringify(guidance);
    if (key === (reported.get(turn) ?? NO_REPORT)) return;
    reported.set(turn, key);
    turn.update({ type: 'guidance', guidance });
    for (const { kind, label, cut } of guidance.sent) gate.log(`${kind}: ${label}${cut ? ' (cut)' : ''}`);
    if (guidance.offered.length > 0) gate.log(`offered: ${guidance.offered.join(', ')}`);
    for (const { label, reason } of guidance.leftOut) gate.log(`not sent: ${label} (${reason})`);
  }

  async function guide(
    turn: AgentTurn,
    { tools, room, files }: Occasion,
    choices: Choices,
  ): Promise<Cleared | undefined> {
    const mayLoad = tools.includes('read_skill');
    const [{ rules, leftOut }, found, own] = await Promise.all([
      rulesFor(files),
      mayLoad || choices.invoked.size > 0 ? findSkills(sources) : NO_SKILLS,
      choices.rules ? gate.clear(choices.rules) : undefined,
    ]);
    if (mayLoad) skillPaths = new Map(found.skills.map(({ name, path }) => [name, path]));
    const { text, report } = compose(
      {
        rules,
        conversationRules: own?.text ?? '',
        invoked: found.skills.filter(({ name }) => choices.invoked.has(name)),
        offered: mayLoad ? found.skills.filter(({ isManual }) => !isManual) : [],
        mayReadFiles: tools.includes('read_file'),
      },
      room,
    );
    announce(turn, { ...report, leftOut: [...leftOut, ...found.leftOut, ...report.leftOut] });
    // Its texts have passed the gate whole. This looks at the names around them.
    return text === '' ? undefined : (await gate.clearAnswer(text)).text;
  }

  return {
    forRequest(turn, occasion) {
      const asked = [...turn.earlier.filter(isInHistory), turn].filter(({ from }) => from === undefined);
      const invoked = new Set(asked.flatMap(({ question }) => invokedName(question) ?? []));
      const choices = { rules: turn.options.rules?.trim(), invoked };
      if (turn.agentMode) choicesIn.set(turn.conversation, choices);
      return guide(turn, occasion, choices);
    },
    forSubagent: (turn, occasion) =>
      guide(turn, occasion, { rules: choicesIn.get(turn.conversation)?.rules, invoked: new Set() }),
    async overview(files) {
      const [{ rules, leftOut }, found] = await Promise.all([rulesFor(files), findSkills(sources)]);
      return {
        rules: rules.map(({ label, path, scope, onRequest }) => ({
          label,
          path,
          note: scope ? `for ${scope}` : onRequest,
        })),
        skills: summariesOf(found),
        leftOut: [...leftOut, ...found.leftOut],
        globalRules: globalRulesPath(sources),
      };
    },
    skills: async () => summariesOf(await findSkills(sources)),
    createSkill: (name) => createSkill(sources, name),
    hasSkills: () => hasSkills(sources),
    readSkill: (request, conversation) =>
      readSkill(sources, request, choicesIn.get(conversation)?.invoked ?? new Set(), skillPaths.get(request.name)),
  };
}
