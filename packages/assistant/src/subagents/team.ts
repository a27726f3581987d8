import type { Conversation, ToolContext } from '@codalus/chat';
import { asName, CodalusError, createEmitter, type Settings, type Subscribe } from '@codalus/protocol';
import { createSubagent, type OwnParts, type Subagent } from './subagent.ts';

interface TeamParts {
  settings(): Settings;
  /** Throws when it has ended. */
  conversation(id: string): Conversation;
  /** A conversation of its own, whose requests and approvals count as `owner`'s. */
  start(owner: string, own: OwnParts): Conversation;
}

/** One conversation's subagents. They work only while it does, so Stop, Rewind and its change card cover them. */
export interface Team {
  members(): Subagent[];
  /** Throws when there is none of that name. */
  find(name: string): Subagent;
  /** The name is made unique. */
  add(name: string, writes: boolean, caller: ToolContext): Subagent;
  onChanged: Subscribe<void>;
  /** Resolves at the next change, or on `signal`. */
  nextChange(signal: AbortSignal): Promise<void>;
}

function createTeam({ settings, start }: TeamParts, parent: Conversation): Team {
  const members: Subagent[] = [];
  const changed = createEmitter();

  function nextChange(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        unsubscribe();
        signal.removeEventListener('abort', done);
        resolve();
      };
      const unsubscribe = changed.on(done);
      signal.addEventListener('abort', done);
    });
  }

  function unusedName(wanted: string): string {
    const taken = new Set([...members, ...(parent.state().subagents ?? [])].map(({ name }) => name));
    let name = wanted;
    for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
    return name;
  }

  parent.onEvent((event) => {
    // A steered turn goes on in the next.
    if (event.type !== 'turn_ended' || event.ending.stopReason === 'steered') return;
    for (const member of members) {
      member.stop(event.ending.stopReason === 'cancelled' ? 'user' : 'agent');
      member.isUnread = false;
    }
  });
  parent.ended.addEventListener('abort', () => Promise.all(members.map((member) => member.dispose())));

  return {
    members: () => members,
    onChanged: changed.on,
    nextChange,
    find(name) {
      const member = members.find((each) => each.name === name || each.name === asName(name));
      if (member) return member;
      const names = members.map((each) => each.name).join(', ');
      const known = names ? `There are: ${names}.` : 'None has been started since this conversation was opened.';
      throw new CodalusError('no-subagent', `There is no subagent named ${name}. ${known}`);
    },
    add(name, writes, caller) {
      const member = createSubagent({
        name: unusedName(asName(name) || 'subagent'),
        writes,
        parent,
        caller,
        settings,
        nextChange,
        onChanged: changed.emit,
        start: (own) => start(caller.conversation, own),
        hasRoom: () =>
          members.filter((each) => each.state() === 'working').length < settings()['ai.subagents.maxAtOnce'],
      });
      members.push(member);
      return member;
    },
  };
}

export type TeamOf = (conversation: string) => Team;

export function createTeams(parts: TeamParts): TeamOf {
  const teams = new WeakMap<Conversation, Team>();
  return (id) => {
    const parent = parts.conversation(id);
    const team = teams.get(parent) ?? createTeam(parts, parent);
    teams.set(parent, team);
    return team;
  };
}
