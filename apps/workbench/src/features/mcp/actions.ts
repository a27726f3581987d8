import type { McpServerSummary } from '@codalus/protocol';
import { openInBrowser } from '../../core/browser.ts';
import { ask } from '../../core/dialogs.ts';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { inputBox } from '../../core/quick-pick.ts';

export function showWarning({ warning }: { warning?: string }): void {
  if (warning) notify({ severity: 'warning', message: warning });
}

export async function enterSecrets({ name: server, secrets }: McpServerSummary): Promise<boolean> {
  for (const name of secrets) {
    const value = await inputBox({
      title: `${name} for ${server}`,
      prompt: "It goes into the system's credential store. Leave it empty to keep the one that is there.",
      password: true,
    });
    if (value === undefined) return false;
    if (value.trim() !== '') showWarning(await host.mcp.setSecret({ server, name, value }));
  }
  return true;
}

export async function signIn(server: string): Promise<void> {
  const cancelling = new AbortController();
  const cancel = { label: 'Cancel', run: () => cancelling.abort() };
  let dismiss = notify({ severity: 'progress', message: `Asking ${server} where to sign in…`, actions: [cancel] });

  function onProgress(address: string): void {
    dismiss();
    dismiss = notify({
      severity: 'progress',
      message: `Sign in to ${server} at ${new URL(address).host}, in your browser.`,
      // A browser may block a window that doesn't come straight from a click.
      actions: [{ label: 'Open the Page Again', run: () => onProgress(address) }, cancel],
    });
    openInBrowser(address);
  }

  try {
    showWarning(await host.mcp.signIn({ server }, { signal: cancelling.signal, onProgress }));
  } finally {
    dismiss();
  }
}

export async function remove(server: string): Promise<void> {
  const detail = 'Its entry, its stored secrets and your choices for its tools are removed.';
  if (await ask({ title: `Remove ${server}?`, detail, choices: ['Remove'], destructive: true })) {
    showWarning(await host.mcp.remove({ server }));
  }
}
