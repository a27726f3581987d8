import { loadAcpServer } from '@codalus/host';
import { describeApproval } from '../ask/describe-approval.ts';
import { limitsOf, TOOL_HELP, toolOptions } from '../ask/tool-options.ts';
import { parseOptions, usageError } from '../options.ts';
import { hostOptionsOf, providerAccessOf } from '../workspace.ts';

export const help = `Usage: codalus acp [OPTIONS]

Codalus's assistant as an Agent Client Protocol agent on standard input and output, for another editor. It uses the
model, the gate and the sandbox of your Codalus settings. Each edit and command is a permission request in that editor.

Options:
  --trust              Trust the folders that the editor opens, for this run
  --cwd DIR            With --trust, trust only this folder
  --allow-host HOST    Agree to connections to this host, for this run (repeat it for more)
  --user-data-dir DIR  Where your settings and state live
${TOOL_HELP}
  -h, --help           Show this help

CODALUS_API_KEY gives the provider's key for this run.`;

export async function run(args: string[], signal: AbortSignal): Promise<number> {
  const { values, positionals } = parseOptions(args, {
    ...toolOptions,
    'allow-host': { type: 'string', multiple: true },
  });
  if (positionals.length > 0) throw usageError(`"${positionals[0]}" is not an option.`);
  const options = { ...hostOptionsOf(values), ...providerAccessOf(values) };
  const trusts = (folder: string): boolean => values.trust === true && (!values.cwd || folder === options.folder);
  const { serveAcp } = await loadAcpServer();
  await serveAcp({
    optionsFor: (folder) => ({ ...options, folder, trustForRun: trusts(folder) }),
    version: options.platform.version,
    limits: limitsOf(values),
    describeApproval,
    input: process.stdin,
    output: process.stdout,
    signal,
  });
  return 0;
}
