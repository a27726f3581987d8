import type { McpWorkspaceFile } from '@codalus/protocol';
import { createSignal, type JSX, Show } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { Banner } from '../../ui/Banner.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { ExactText } from '../approvals/ExactText.tsx';
import '../approvals/approvals.css';

/** Approves or revokes the folder's own servers. */
export function FolderFile(props: { file: McpWorkspaceFile }): JSX.Element {
  // A copy: what is approved is what was read, even if the file changes while the dialog is open.
  const [reviewed, setReviewed] = createSignal<McpWorkspaceFile>();
  const close = (): void => void setReviewed(undefined);
  const review = { label: 'Review…', run: () => setReviewed({ ...props.file }) };
  const revoke = { label: 'Revoke', run: () => host.mcp.revoke() };

  return (
    <>
      <Banner icon="shield" actions={[props.file.approved ? revoke : review]}>
        {props.file.approved
          ? "You approved this folder's .agents/mcp.json as it is now."
          : "This folder's .agents/mcp.json defines servers. None of them starts until you approve it."}
      </Banner>
      <Show when={reviewed()} keyed>
        {({ text, digest }) => (
          <Dialog label="Review .agents/mcp.json" class="mcp-dialog" onCancel={close}>
            <h2>Use This Folder's MCP Servers?</h2>
            <p class="dialog-detail">
              They run outside the sandbox, with your rights. Any change to the file needs your approval again.
            </p>
            <ExactText label=".agents/mcp.json" text={text} />
            <div class="dialog-buttons">
              <button type="button" class="button" autofocus onClick={close}>
                {' '}
                Cancel{' '}
              </button>
              <button
                type="button"
                class="button primary"
                onClick={() => attempt(() => host.mcp.approve({ digest }).finally(close))}
              >
                Approve
              </button>
            </div>
          </Dialog>
        )}
      </Show>
    </>
  );
}
