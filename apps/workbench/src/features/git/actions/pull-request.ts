import { codeOf, type NewPullRequest, type PullRequestDraft } from '@codalus/protocol';
import { openInBrowser } from '../../../core/browser.ts';
import { host } from '../../../core/host.ts';
import { notify, showError } from '../../../core/notifications.ts';
import { status } from '../state.ts';
import { publish, push } from './remotes.ts';

/** Pushes what the remote lacks, then hands the pull request over. Says whether it has been created. */
export async function submit(draft: PullRequestDraft, request: NewPullRequest): Promise<boolean> {
  if (draft.unpushed !== 0) {
    const before = status()?.upstream?.name;
    await (draft.unpushed === 'branch' ? publish() : push());
    const { name, ahead } = status()?.upstream ?? {};
    if (ahead !== 0 || (draft.unpushed === 'branch' && name === before)) return false;
  }
  try {
    const { created, address, withoutDescription } = await host.git.submitPullRequest(request);
    // A browser may block a page that opens this long after the click, so the button is always there.
    const open = { label: 'Open in Browser', run: () => openInBrowser(address) };
    if (created) {
      notify({ severity: 'info', message: `Created the pull request ${address}.`, actions: [open] });
      return true;
    }
    const copy = { label: 'Copy Description', run: () => navigator.clipboard.writeText(request.description) };
    const note = withoutDescription ? ' The description is too long for an address: copy it, and paste it there.' : '';
    notify({
      severity: 'info',
      message: `Finish it on ${draft.site?.name}.${note}`,
      actions: withoutDescription ? [copy, open] : [open],
    });
    openInBrowser(address);
  } catch (error) {
    const instead = {
      label: 'Open in Browser Instead',
      run: () => submit({ ...draft, unpushed: 0 }, { ...request, through: 'browser' }),
    };
    showError(error, codeOf(error) === 'gh-failed' ? [instead] : []);
  }
  return false;
}
