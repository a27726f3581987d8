import { type Approval, consentWording, displayPath, visibleLines, visibleText } from '@codalus/protocol';

/** Everything that the window's dialog would show. */
export function describeApproval(approval: Approval, folder: string | undefined): (string | false | undefined)[] {
  const names = (paths: string[]): string => paths.map((path) => visibleText(displayPath(folder, path))).join(', ');
  if (approval.kind === 'permission') {
    const { agent, title, command, input, paths, details, warnings, sandboxed } = approval;
    return [
      title === command ? `${agent} asks to run:` : `${agent} asks: ${visibleText(title)}`,
      command === undefined ? input && visibleLines(input) : visibleText(command),
      paths.length > 0 && `Files: ${names(paths)}`,
      ...details.map((detail) =>
        detail.type === 'diff' ? visibleLines(detail.patch) : detail.type === 'text' && detail.text,
      ),
      ...warnings.map((warning) => `Warning: ${warning}`),
      !sandboxed && 'It is not sandboxed.',
    ];
  }
  if (approval.kind === 'consent') return consentWording(approval);
  if (approval.kind === 'form') return [`${approval.agent} asks: ${approval.message}`];
  if (approval.kind === 'link')
    return [`${approval.agent} asks you to open a page: ${approval.message}`, visibleText(approval.url)];
  if (approval.kind === 'fetch') return [`The agent asks to fetch ${visibleText(approval.url)}`];
  if (approval.kind === 'mcp') {
    return [
      `The agent asks to call ${visibleText(`${approval.tool} on the ${approval.plugin ? 'plugin' : 'MCP server'} ${approval.server}`)} with:`,
      visibleText(approval.arguments),
    ];
  }
  if (approval.kind === 'question') {
    return [approval.question, ...(approval.choices ?? []).map((choice, index) => `  ${index + 1}. ${choice}`)];
  }
  if (approval.kind === 'confirmation')
    return [approval.title, approval.message, approval.detail && visibleText(approval.detail)];
  const command = visibleText(approval.command);
  const exposed =
    approval.neverSent.length > 0 &&
    `It names files that are never sent, which it can read outside the sandbox: ${names(approval.neverSent)}`;
  if (approval.kind === 'denial') {
    const denials = approval.denials.map(({ cause, allow }) => `  ${cause} Allowing, which is remembered: ${allow}`);
    return ['The sandbox blocked a part of:', command, ...denials, exposed];
  }
  const notes = [approval.saves.length > 0 && `Saved first: ${names(approval.saves)}`, exposed, approval.note];
  if (approval.kind === 'input') {
    return [
      'The agent asks to type:',
      visibleText(approval.text),
      `into ${command}${approval.sandboxed ? '' : ' (not sandboxed)'}`,
      ...notes,
    ];
  }
  const { unsandboxed, mode } = approval;
  return [
    `The agent asks to run, in ${approval.folder}${mode === 'once' ? '' : ` (${mode}, no time limit)`}:`,
    command,
    unsandboxed && `It is not sandboxed: ${[unsandboxed.reason, unsandboxed.fix].filter(Boolean).join(' ')}`,
    ...notes,
  ];
}
