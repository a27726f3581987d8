import {
  type ApprovalRequest,
  type CommandApproval,
  type DenialApproval,
  type InputApproval,
  visibleText,
} from '@codalus/protocol';
import { For, type JSX, Show } from 'solid-js';
import { settings, shortPath } from '../../core/session.ts';
import { KIND_ICONS } from '../chat/Steps.tsx';
import { ConsentBody, PermissionBody, VERBS } from './AgentRequests.tsx';
import { ExactText, Fact } from './ExactText.tsx';

type Decision = Exclude<ApprovalRequest, { kind: 'question' | 'form' }>;

const names = (paths: string[]): string => paths.map((path) => visibleText(shortPath(path))).join(', ');

function NeverSent(props: { paths: string[]; sandboxed: boolean }): JSX.Element {
  return (
    <Show when={props.paths.length > 0}>
      <Fact icon="eye-closed" warning>
        It names what is never sent to a model: <strong>{names(props.paths)}</strong>.{' '}
        {props.sandboxed ? 'Outside the sandbox it could' : 'It can'} read that, and its output goes to the model.
      </Fact>
    </Show>
  );
}

function Circumstances(props: { request: CommandApproval | InputApproval; sandboxed: boolean }): JSX.Element {
  const { request, sandboxed } = props;
  const unsandboxed = request.kind === 'command' ? request.unsandboxed : undefined;
  return (
    <>
      <Show when={request.saves.length > 0}>
        <Fact icon="save">
          Saves first: <strong>{names(request.saves)}</strong>
        </Fact>
      </Show>
      <Fact icon={sandboxed ? 'shield' : 'unlock'} warning={!sandboxed}>
        <Show
          when={sandboxed}
          fallback={
            <>
              This command is <strong>not sandboxed</strong>: it has all your access to files and the network.{' '}
              {unsandboxed?.reason} {unsandboxed?.fix}
            </>
          }
        >
          Sandboxed: it can change this folder, can't read never-sent files, and reaches allowed hosts only.
        </Show>
      </Fact>
      <NeverSent paths={request.neverSent} sandboxed={sandboxed} />
    </>
  );
}

function CommandBody({ request }: { request: CommandApproval }): JSX.Element {
  const terminal = request.mode === 'background' ? 'background' : 'main';
  return (
    <>
      <ExactText label="Command" text={request.command} />
      <Fact icon="folder">In {visibleText(request.folder)}</Fact>
      <Fact icon={request.mode === 'once' ? 'watch' : 'terminal'}>
        {request.mode === 'once'
          ? `Runs for at most ${settings['ai.agent.commandTimeoutSeconds']} seconds.`
          : `Keeps running in the agent's ${terminal} terminal, until it is stopped or the conversation ends.`}
      </Fact>
      <Circumstances request={request} sandboxed={!request.unsandboxed} />
    </>
  );
}

function DenialBody({ request }: { request: DenialApproval }): JSX.Element {
  const fixes = request.denials.flatMap(({ allow }) => allow ?? []);
  return (
    <>
      <ExactText label="Command" text={request.command} />
      <For each={request.denials}>
        {({ cause }) => (
          <Fact icon="shield" warning>
            {visibleText(cause)}
          </Fact>
        )}
      </For>
      <Show when={fixes.length > 0}>
        <Fact icon="settings-gear">
          Allowing is remembered in your settings, for every folder:
          <For each={fixes}>{(fix) => <strong class="approval-fix">{visibleText(fix)}</strong>}</For>
        </Fact>
      </Show>
      <Show when={request.again}>
        <NeverSent paths={request.neverSent} sandboxed />
      </Show>
    </>
  );
}

interface Wording {
  title: string;
  icon: string;
  /** The button that agrees, unless there is nothing to allow. */
  allow?: string;
  /** Whether Run Outside the Sandbox is offered. */
  outside?: boolean;
  body(): JSX.Element;
}

export function wordingOf(request: Decision): Wording {
  const allow = 'Allow Once';
  switch (request.kind) {
    case 'permission':
      return {
        title: `${request.agent} asks to ${VERBS[request.action]}`,
        icon: KIND_ICONS[request.action],
        allow: request.allows.length === 1 ? allow : undefined,
        body: () => <PermissionBody request={request} />,
      };
    case 'consent':
      return {
        title: `Let ${request.agent} act without asking?`,
        icon: 'hubot',
        allow: 'Allow',
        body: () => <ConsentBody request={request} />,
      };
    case 'link':
      return {
        title: `${request.agent} asks you to open a page`,
        icon: 'link-external',
        allow: 'Open in Browser',
        body: () => (
          <>
            <p class="dialog-detail">{request.message}</p>
            <ExactText label="Address" text={request.url} />
            <Fact icon="globe">
              The page is on <strong>{URL.parse(request.url)?.host}</strong>. Codalus doesn't see what you enter there.
            </Fact>
          </>
        ),
      };
    case 'command':
      return {
        title: 'Run this command?',
        icon: 'terminal',
        allow,
        outside: !request.unsandboxed && !request.reviewed,
        body: () => <CommandBody request={request} />,
      };
    case 'denial': {
      const remember = request.again ? 'Allow and Run Again' : 'Always Allow';
      return {
        title: 'The sandbox blocked this command',
        icon: 'shield',
        allow: request.denials.some((denial) => denial.allow) ? remember : undefined,
        outside: request.again,
        body: () => <DenialBody request={request} />,
      };
    }
    case 'input':
      return {
        title: 'Type this into the terminal?',
        icon: 'terminal',
        allow,
        body: () => (
          <>
            <ExactText label="Input" text={request.text} />
            <Fact icon="terminal">
              Goes to <code>{visibleText(request.command)}</code>
            </Fact>
            <Fact icon="folder">Started in {visibleText(request.folder)}</Fact>
            <Circumstances request={request} sandboxed={request.sandboxed} />
          </>
        ),
      };
    case 'fetch':
      return {
        title: 'Read this web page?',
        icon: 'globe',
        allow,
        body: () => (
          <>
            <ExactText label="Address" text={request.url} />
            <Fact icon="globe">
              The whole address is sent to <strong>{URL.parse(request.url)?.host}</strong>, and the page's text goes to
              the model.
            </Fact>
          </>
        ),
      };
    case 'mcp':
      return {
        title: request.plugin ? "Call this plugin's tool?" : 'Call this MCP tool?',
        icon: 'tools',
        allow,
        body: () => (
          <>
            <Fact icon="plug">
              The tool <strong>{visibleText(request.tool)}</strong> of the {request.plugin ? 'plugin' : 'server'}{' '}
              <strong>{visibleText(request.server)}</strong>, with these arguments:
            </Fact>
            <ExactText label="Arguments" text={request.arguments} />
            <Fact icon="unlock">
              {request.plugin ? 'A plugin' : 'An MCP server'} runs outside the sandbox. Its result is redacted.
            </Fact>
          </>
        ),
      };
    case 'confirmation':
      return {
        title: request.title,
        icon: 'question',
        allow: request.allow ?? allow,
        body: () => (
          <>
            <p class="dialog-detail">{request.message}</p>
            <Show when={request.detail}>{(detail) => <ExactText label="Details" text={detail()} />}</Show>
          </>
        ),
      };
  }
}
