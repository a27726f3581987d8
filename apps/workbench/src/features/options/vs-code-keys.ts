import type { VsCodeKeybinding } from '@codalus/protocol';
import { normaliseKeys } from '../../core/key-names.ts';

/** VS Code's commands by ours. Monaco's actions have the same id in both. */
const OUR_IDS: Record<string, string> = {
  'workbench.action.showCommands': 'view.commandPalette',
  'workbench.action.quickOpen': 'go.file',
  'workbench.action.gotoLine': 'go.line',
  'workbench.action.gotoSymbol': 'go.symbol',
  'workbench.action.showAllSymbols': 'go.workspaceSymbol',
  'workbench.action.navigateBack': 'go.back',
  'workbench.action.navigateForward': 'go.forward',
  'workbench.action.newWindow': 'window.new',
  'workbench.action.reloadWindow': 'window.reload',
  'workbench.action.openRecent': 'folder.openRecent',
  'workbench.action.closeFolder': 'folder.close',
  'workbench.action.files.openFolder': 'folder.open',
  'workbench.action.files.openFile': 'file.open',
  'workbench.action.files.newUntitledFile': 'file.new',
  'workbench.action.files.save': 'file.save',
  'workbench.action.files.saveAs': 'file.saveAs',
  'workbench.action.files.saveAll': 'file.saveAll',
  'workbench.action.files.revert': 'file.revert',
  saveAll: 'file.saveAll',
  copyFilePath: 'file.copyPath',
  copyRelativeFilePath: 'file.copyRelativePath',
  'workbench.action.closeActiveEditor': 'tabs.close',
  'workbench.action.closeOtherEditors': 'tabs.closeOthers',
  'workbench.action.closeAllEditors': 'tabs.closeAll',
  'workbench.action.reopenClosedEditor': 'tabs.reopenClosed',
  'workbench.action.nextEditor': 'tabs.next',
  'workbench.action.previousEditor': 'tabs.previous',
  'workbench.action.nextEditorInGroup': 'tabs.next',
  'workbench.action.previousEditorInGroup': 'tabs.previous',
  'workbench.action.splitEditor': 'tabs.split',
  'workbench.action.splitEditorRight': 'tabs.split',
  'workbench.action.focusFirstEditorGroup': 'tabs.focusGroup1',
  'workbench.action.focusSecondEditorGroup': 'tabs.focusGroup2',
  'workbench.action.toggleSidebarVisibility': 'view.toggleSideBar',
  'workbench.action.togglePanel': 'view.togglePanel',
  'workbench.action.toggleAuxiliaryBar': 'view.toggleRightBar',
  'editor.action.toggleWordWrap': 'view.toggleWordWrap',
  'workbench.view.explorer': 'explorer.show',
  'workbench.files.action.showActiveFileInExplorer': 'explorer.reveal',
  'workbench.view.search': 'search.show',
  'workbench.action.findInFiles': 'search.show',
  'workbench.action.replaceInFiles': 'search.replace',
  'workbench.view.scm': 'git.show',
  'workbench.actions.view.problems': 'errorList.toggle',
  'workbench.action.output.toggleOutput': 'output.toggle',
  'workbench.action.terminal.toggleTerminal': 'terminal.toggle',
  'workbench.action.terminal.new': 'terminal.new',
  'workbench.action.tasks.build': 'build.run',
  'workbench.action.openSettings': 'options.open',
  'workbench.action.openGlobalKeybindings': 'options.keys',
  'workbench.action.chat.open': 'chat.open',
  'markdown.showPreview': 'preview.open',
  'markdown.showPreviewToSide': 'preview.openToSide',
};

/** Conditions that say no more than "in an editor", or that the command can run. */
const PLAIN_CONDITION =
  /^(editorTextFocus|editorFocus|textInputFocus|!editorReadonly|editorHas\w+Provider|canNavigate\w+)$/;

interface ConvertedKeys {
  /** The whole new list of keys of each command that changes. */
  keys: Record<string, string[]>;
  taken: number;
  left: VsCodeKeybinding[];
}

/** `keysOf` gives a command's keys as they are now, or nothing when there is no such command. */
export function convertKeybindings(
  bindings: readonly VsCodeKeybinding[],
  keysOf: (id: string) => string[] | undefined,
  mac: boolean,
): ConvertedKeys {
  const keys = new Map<string, string[]>();
  const left: VsCodeKeybinding[] = [];
  for (const binding of bindings) {
    const removes = binding.command.startsWith('-');
    const theirs = binding.command.slice(removes ? 1 : 0);
    const id = Object.hasOwn(OUR_IDS, theirs) ? (OUR_IDS[theirs] as string) : theirs;
    const now = keys.get(id) ?? keysOf(id);
    const isPlain = (binding.when ?? 'editorFocus').split('&&').every((part) => PLAIN_CONDITION.test(part.trim()));
    // Scan codes, such as `[KeyA]` and `oem_1`, depend on the keyboard's layout.
    if (!now || binding.hasArguments || (!removes && !isPlain) || /\[\w+\]|oem_|numpad/i.test(binding.key)) {
      left.push(binding);
      continue;
    }
    const key = normaliseKeys(binding.key, mac);
    keys.set(id, [...(removes ? [] : [key]), ...now.filter((other) => other !== key)]);
  }
  return { keys: Object.fromEntries(keys), taken: bindings.length - left.length, left };
}
