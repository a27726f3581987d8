import type { AgentTurn } from '@codalus/chat';
import { type AgentOption, type AgentWalls, CodalusError } from '@codalus/protocol';
import { type AgentDefinition, runsAsKnown, startOf } from '../catalogue/index.ts';
import type { Subject } from './decisions.ts';
import { modeOption } from './options.ts';
import type { AgentParts } from './parts.ts';

/** Decides what one conversation's agent may do by itself. */
interface Walls {
  /** `options` are the session's, once there has been one. It asks the user nothing. */
  plan(definition: AgentDefinition, options?: readonly AgentOption[]): Promise<WallPlan>;
  /** Asks for the consent that the plan lacks. Rejects if the user gives none. */
  obtainConsent(definition: AgentDefinition, plan: WallPlan, turn: AgentTurn): Promise<void>;
}

export interface WallPlan {
  walls: AgentWalls;
  asks?: boolean;
  /** Until it is given, the folder is read-only; outside the sandbox, the agent doesn't start. */
  lacksConsent: boolean;
  /** Why it can't start. */
  obstacle?: CodalusError;
}

/** Undefined for an agent whose ways the catalogue doesn't tell. */
function asksFirst({ known }: AgentDefinition, options?: readonly AgentOption[]): boolean | undefined {
  if (!known?.behaviour) return undefined;
  const { asksIn } = known.behaviour;
  // Copilot has a switch beside its modes.
  if (options?.some(({ id, value }) => id === 'allow_all' && (value === true || value === 'on'))) return false;
  if (asksIn === 'every-mode') return true;
  return options ? asksIn.includes(modeOption(options)?.value ?? '') : asksIn.length > 0;
}

/** A consent holds for this command in these walls, and for no other under the same name. */
function consentTo({ name, entry }: AgentDefinition, isOutside: boolean): Subject {
  return ['consent', name, entry.command, entry.args ?? [], isOutside];
}

export function createWalls(parts: AgentParts): Walls {
  const { approvals, decisions } = parts;
  let forThisChat: 'allowed' | 'read-only' | undefined;
  let withdrawals = 0;

  return {
    async plan(definition, options) {
      const isOutside = definition.entry.sandbox === false || parts.outsideForRun;
      const usually = options ? asksFirst(definition, options) : startOf(definition, !isOutside).asks;
      const asks = usually && (runsAsKnown(definition, await parts.processes.environment()) || undefined);
      const isDenied = approvals.verdict({ kind: 'edit', flagged: false }) === 'refuse';
      const mayAct =
        asks ||
        (forThisChat === 'allowed' && withdrawals === decisions.withdrawals(definition.name)) ||
        (!parts.unattended && (await decisions.has(consentTo(definition, isOutside))));
      if (isOutside) {
        const why = 'The permission level is Deny, and only the sandbox can hold an external agent to that.';
        return {
          walls: 'outside',
          asks,
          lacksConsent: !mayAct,
          obstacle: isDenied ? new CodalusError('denied', why) : undefined,
        };
      }
      const probe = await (await parts.sandbox()).probe({ network: 'host' });
      if (!probe.works) {
        const obstacle = new CodalusError('no-sandbox', `${probe.reason} ${probe.fix}`);
        return { walls: 'unavailable', asks, lacksConsent: false, obstacle };
      }
      const lacksConsent = !mayAct && !isDenied && forThisChat !== 'read-only';
      return { walls: mayAct && !isDenied ? 'sandbox' : 'read-only', asks, lacksConsent };
    },

    async obtainConsent(definition, { walls, asks }, { signal, conversation }) {
      const { title } = definition;
      const request = {
        kind: 'consent',
        agent: title,
        certain: asks === false,
        sandboxed: walls !== 'outside',
      } as const;
      const answer = await approvals.ask(request, signal, conversation);
      withdrawals = decisions.withdrawals(definition.name);
      if (answer.choice === 'read-only') forThisChat = 'read-only';
      else if (answer.choice !== 'allow') {
        throw new CodalusError(
          'no-consent',
          `Nothing was sent to ${title}, as it wasn't allowed to act without asking.`,
        );
      } else if (answer.once) forThisChat = 'allowed';
      else await decisions.add(consentTo(definition, walls === 'outside'));
    },
  };
}
