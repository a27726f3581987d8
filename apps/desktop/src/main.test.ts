// Loads the built main and preload files against a stand-in `electron`.
import { EventEmitter } from 'node:events';
import { chmodSync, cpSync, readFileSync, symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { createClient, readFrames } from '@codalus/protocol';
import { build, checkout, scratchFolder, scratchUserData, writeFiles } from '@codalus/testkit';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createStandIn } from './testkit/electron.ts';

const realPlatform = process.platform;

beforeAll(() => build('desktop', 'workbench'));

/** Sets a property of `process` for one test. */
function pretend(name, value) {
  const original = Object.getOwnPropertyDescriptor(process, name);
  Object.defineProperty(process, name, { value, configurable: true });
  onTestFinished(() => (original ? Object.defineProperty(process, name, original) : delete process[name]));
}

/** A copy under `node_modules`, so that Node itself loads it, afresh, and can't reach the real `electron`. */
function install(firstInstance) {
  const modules = `${scratchFolder()}/node_modules`;
  const appPath = `${modules}/codalus`;
  const standIn = createStandIn(appPath, firstInstance);
  vi.stubGlobal('electronStandIn', standIn.module);
  writeFiles(modules, {
    'electron/package.json': '{ "type": "module", "exports": "./index.js" }',
    'electron/index.js': `export const { ${Object.keys(standIn.module)} } = electronStandIn;`,
  });
  for (const path of ['package.json', 'apps/desktop/dist']) {
    cpSync(checkout + path, `${appPath}/${path}`, { recursive: true });
  }
  symlinkSync(`${checkout}apps/workbench`, `${appPath}/apps/workbench`, 'junction');
  symlinkSync(`${checkout}node_modules/@parcel`, `${modules}/@parcel`, 'junction');
  return { ...standIn.module, ...standIn, appPath };
}

async function load(args, { userDataDir = scratchUserData(), firstInstance = true, platform = 'linux' } = {}) {
  const electron = install(firstInstance);
  pretend('argv', ['electron', '--inspect=0', electron.appPath, '--user-data-dir', userDataDir, ...args]);
  pretend('defaultApp', true);
  pretend('platform', platform);
  const handlers = process.listeners('uncaughtException');
  // This would never resolve if the entry awaited `ready`.
  await import(`${electron.appPath}/apps/desktop/dist/main.js`);
  for (const added of process.listeners('uncaughtException')) {
    if (!handlers.includes(added)) process.off('uncaughtException', added);
  }
  electron.becomeReady();
  return { ...electron, userDataDir };
}

async function launch(args, options) {
  const electron = await load(args, options);
  const windows = electron.BrowserWindow.getAllWindows();
  await expect.poll(() => windows.length).toBe(1);
  // The native watcher is chosen by the real system's name.
  Object.defineProperty(process, 'platform', { value: realPlatform });
  async function quit() {
    if (electron.calls.exit) return;
    const event = { preventDefault: vi.fn() };
    electron.app.emit('will-quit', event);
    expect(event.preventDefault).toHaveBeenCalled();
    await expect.poll(() => electron.calls.exit, { timeout: 10_000 }).toEqual([[0]]);
  }
  onTestFinished(quit);
  return { ...electron, windows, quit };
}

/** Runs the preload as the sandbox does, with no Node globals, and returns the page's side of it. */
function loadPage(electron, { webContents, options }, senderFrame = webContents.mainFrame) {
  const messages = new EventEmitter();
  const window = {
    addEventListener: (type, listener) => messages.on(type, listener),
    postMessage: (data, _, ports = []) => messages.emit('message', { source: window, data, ports }),
  };
  const ipcRenderer = Object.assign(webContents.ipcRenderer, {
    send: (channel, ...args) => electron.ipcMain.emit(channel, { sender: webContents, senderFrame }, ...args),
  });
  const require = (name) => (name === 'electron' ? { ipcRenderer } : expect.unreachable(`${name} was required`));
  runInNewContext(readFileSync(options.webPreferences.preload, 'utf8'), { window, require });
  const received = [];
  messages.on('message', (event) => received.push(event));
  return { post: window.postMessage, received: (type) => received.filter(({ data }) => data.type === type) };
}

function connect(electron, window) {
  const page = loadPage(electron, window);
  page.post({ type: 'codalus:connect' });
  const [port] = page.received('codalus:port')[0].ports;
  onTestFinished(() => port.close());
  const client = createClient();
  client.attach({
    send: (message) => port.postMessage(JSON.stringify(message)),
    onMessage: (listener) => port.on('message', readFrames(listener)),
    onClose: (listener) => port.on('close', listener),
  });
  return client.host;
}

const folderIn = ({ webContents }) => new URL(webContents.mainFrame.url).searchParams.get('folder');

test('a sandboxed window opens on the folder, and edits and saves a file over its port', async () => {
  const folder = scratchFolder({ 'a.txt': 'old' });
  const path = `${folder}/a.txt`;
  const electron = await launch(['--trust', '--', folder, `${path}:2`]);
  const [window] = electron.windows;
  expect(window.options.webPreferences).toMatchObject({
    contextIsolation: true,
    sandbox: true,
    nodeIntegration: false,
  });
  expect(electron.calls.setApplicationMenu).toEqual([[null]]);

  const host = connect(electron, window);
  const filesToOpen = [{ path, line: 2 }];
  expect(await host.window.start()).toMatchObject({ door: 'desktop', folder, trust: 'trusted', filesToOpen });
  const baseVersion = (await host.documents.open({ path })).state.version;
  await host.documents.edit({ path, baseVersion, edits: [{ from: 0, to: 3, insert: 'new' }], source: 'test' });
  await host.documents.save({ path });
  expect(readFileSync(path, 'utf8')).toBe('new');

  expect(await host.window.pickPath({ kind: 'folder' })).toBe(electron.appPath);
  expect(await host.window.pickPath({ kind: 'save' })).toBeNull();
  await host.files.delete({ path });
  expect(electron.calls.trashItem).toHaveLength(1);

  const page = loadPage(electron, window);
  const zoomed = (step) => page.post({ type: 'codalus:zoom', step }) && window.webContents.getZoomLevel();
  expect([1, 1, -1, 0].map(zoomed)).toEqual([0.5, 1, 0.5, 0]);
});

test('the scheme serves the workbench with its policy, and the session grants only the clipboard to it', async () => {
  const { calls, windows } = await launch([]);
  const privileges = { standard: true, secure: true, supportFetchAPI: true, codeCache: true };
  expect(calls.registerSchemesAsPrivileged).toEqual([[[{ scheme: 'codalus', privileges }]]]);
  const get = (url) => calls.handle[0][1](new Request(url));
  const { url } = windows[0].webContents.mainFrame;
  const page = await get(url);
  expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none';/);
  const script = await get(new URL(/src="([^"]+)"/.exec(await page.text())[1], url));
  expect([script.status, (await get('codalus://other/')).status]).toEqual([200, 404]);

  function answers(permission, requestingUrl) {
    const answer = vi.fn();
    calls.setPermissionRequestHandler[0][0](null, permission, answer, { requestingUrl });
    return [answer.mock.calls[0][0], calls.setPermissionCheckHandler[0][0](null, permission, requestingUrl)];
  }
  expect(answers('clipboard-read', url)).toEqual([true, true]);
  expect([...answers('media', url), ...answers('clipboard-read', 'https://site.example/')]).not.toContain(true);
});

test('a window goes nowhere but the workbench, hands links to the system, and gives no port to other frames', async () => {
  const electron = await launch([]);
  const [window] = electron.windows;
  const { webContents } = window;
  const folder = scratchFolder();
  const own = `codalus://app/?folder=${encodeURIComponent(folder)}`;
  const urls = [
    own,
    'https://site.example/',
    'mailto:a@site.example',
    'file:///a.sh',
    'codalus://app/assets/a.svg',
    '?',
  ];
  for (const url of urls) expect(webContents.onWindowOpen({ url })).toEqual({ action: 'deny' });
  expect(electron.windows.map(folderIn)).toEqual(['', folder]);
  expect(electron.calls.openExternal.flat()).toEqual(urls.slice(1, 3));

  const cancelled = [];
  for (const url of urls) webContents.emit('will-navigate', { url, preventDefault: () => cancelled.push(url) });
  expect(cancelled).toEqual(urls.slice(1));

  const inner = loadPage(electron, window, { ...webContents.mainFrame });
  inner.post({ type: 'codalus:connect' });
  expect(inner.received('codalus:port')).toEqual([]);
});

test("a second launch hands over its request and exits, and the first opens it in that folder's window", async () => {
  const [folder, other] = [scratchFolder({ 'a.txt': '' }), scratchFolder()];
  const second = await load([`${pathToFileURL(folder)}/a.txt:5`], { firstInstance: false });
  expect([second.calls.exit, second.calls.BrowserWindow]).toEqual([[[0]], undefined]);

  const first = await launch([folder]);
  const host = connect(first, first.windows[0]);
  await host.window.start();
  const opened = new Promise((resolve) => host.window.on('openFiles', resolve));
  first.app.emit('second-instance', {}, [], '/', { folder: other, files: [], trust: false });
  first.app.emit('second-instance', {}, [], '/', structuredClone(second.calls.requestSingleInstanceLock[0][0]));
  expect(await opened).toEqual([{ path: `${folder}/a.txt`, line: 5 }]);
  expect(first.windows.map(folderIn)).toEqual([folder, other]);
  expect(first.calls.focus).toEqual([[first.windows[0]]]);
});

test('quitting keeps unsaved text, and a plain launch resumes that folder without trusting it', async () => {
  const folder = scratchFolder({ 'a.txt': 'old' });
  const path = `${folder}/a.txt`;
  const before = await launch([folder]);
  const { documents } = connect(before, before.windows[0]);
  const baseVersion = (await documents.open({ path })).state.version;
  await documents.edit({ path, baseVersion, edits: [{ from: 0, to: 0, insert: 'x' }], source: 'test' });
  // Until the page has handed over its last edits it objects, and the window tries again.
  before.windows[0].pageObjects = vi.fn().mockReturnValueOnce(true);
  before.windows[0].close();
  expect(before.windows).toHaveLength(1);
  await expect.poll(() => before.windows).toEqual([]);
  await before.quit();

  const after = await launch(['--trust'], { userDataDir: before.userDataDir });
  expect(after.windows[0].options).toMatchObject({ width: 900, height: 700 });
  const start = await connect(after, after.windows[0]).window.start();
  expect(start).toMatchObject({ folder, unsaved: [path], trust: 'undecided' });
});

test('a path that does not exist ends the launch with a message', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const { calls } = await load(['gone.txt']);
  expect([calls.showErrorBox[0][1], calls.exit]).toEqual(['gone.txt does not exist.', [[1]]]);
});

test.runIf(realPlatform === 'linux')('an AppImage runs the command after --cli, and opens no window', async () => {
  const resources = scratchFolder({ 'bin/codalus': '#!/bin/sh\necho "$@" >"$0.args"; exit 3' });
  chmodSync(`${resources}/bin/codalus`, 0o755);
  pretend('resourcesPath', resources);
  vi.stubEnv('APPIMAGE', 'Codalus.AppImage');
  onTestFinished(vi.unstubAllEnvs);
  const { calls } = await load(['--no-sandbox', '--cli', 'gate', 'check']);
  expect(readFileSync(`${resources}/bin/codalus.args`, 'utf8')).toBe('gate check\n');
  expect(calls).toEqual({ exit: [[3]] });
});

test("on macOS the page's menus become the menu bar, with the system's clipboard items", async () => {
  const electron = await launch([], { platform: 'darwin' });
  const page = loadPage(electron, electron.windows[0]);
  const save = { label: 'Save & Close', command: 'save', accelerator: 'Cmd+S', enabled: true };
  const edit = [
    { label: 'Undo', command: 'undo', enabled: true },
    { label: 'Copy', command: 'editor.action.clipboardCopyAction', enabled: true },
  ];
  const menus = [
    { label: 'File', items: [save] },
    { label: 'Edit', items: edit },
    { label: 'Help', items: [] },
  ];
  page.post({ type: 'codalus:menu', menus });

  const [bar] = electron.calls.setApplicationMenu.at(-1);
  const names = (items) => items.map(({ label, role }) => label ?? role);
  expect(names(bar)).toEqual(['appMenu', 'File', 'Edit', 'windowMenu', 'Help']);
  expect(names(bar[2].submenu).sort()).toEqual(['Undo', 'copy', 'cut', 'paste', 'redo', 'selectAll']);
  expect(bar[1].submenu).toMatchObject([{ label: 'Save && Close', accelerator: 'Cmd+S' }]);
  bar[1].submenu[0].click();
  expect(page.received('codalus:command')).toMatchObject([{ data: { command: 'save' } }]);
});
