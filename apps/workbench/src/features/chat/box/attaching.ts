import {
  baseName,
  CodalusError,
  type ContextRequest,
  codeOf,
  formatSize,
  isUntitled,
  messageOf,
  UPLOAD_LIMIT_BYTES,
} from '@codalus/protocol';
import { host } from '../../../core/host.ts';
import { notify } from '../../../core/notifications.ts';
import { shortPath } from '../../../core/session.ts';
import { TAB_DRAG_TYPE } from '../../../editors/TabBar.tsx';
import { allTabs } from '../../../editors/tabs.ts';
import { fileIcon } from '../../../ui/FileLabel.tsx';
import { DRAG_TYPE } from '../../explorer/dragging.ts';
import { imageType, isSvg } from '../../previews/image-types.ts';
import { type Attached, arriving, attach, setArriving } from './draft.ts';
import { addressOf, base64Of, type DrawnPicture, redraw } from './pictures.ts';

const MOST_AT_ONCE = 20;

const isPicture = (name: string): boolean => imageType(name) !== undefined && !isSvg(name);

/** A question that is sent meanwhile takes it along. */
export async function whenRead(name: string, reading: Promise<Attached>): Promise<void> {
  const done = reading.catch((error: unknown) => {
    const advice = codeOf(error) === 'binary' ? ' Put it in the folder, and its path can be attached.' : '';
    notify({ severity: 'error', message: `${name} wasn't attached. ${messageOf(error)}${advice}` });
    return undefined;
  });
  const entry = { name, done };
  setArriving((all) => [...all, entry]);
  const item = await done;
  if (item && arriving().includes(entry)) attach(item);
  setArriving((all) => all.filter((other) => other !== entry));
}

function pathItem(kind: 'file' | 'folder', path: string): Attached {
  const icon = kind === 'folder' ? 'folder' : fileIcon(path).name;
  return { label: baseName(path), icon, title: shortPath(path), request: { kind, path } };
}

function uploadItem(request: ContextRequest, name: string, drawn?: DrawnPicture): Attached {
  if (request.kind === 'file') return pathItem('file', request.path);
  // Every pasted picture has the same name, so its content tells it from the others.
  const title = `${name} (${request.kind === 'upload' ? request.id.slice(0, 6) : ''})`;
  const picture = drawn && { address: addressOf(drawn.picture), width: drawn.width, height: drawn.height };
  return { label: name, icon: fileIcon(name).name, title, request, picture };
}

async function readPath(path: string): Promise<Attached> {
  if (!isUntitled(path) && (await host.files.kindOf({ path })) === 'folder') return pathItem('folder', path);
  if (!isPicture(path)) return pathItem('file', path);
  const bytes = Uint8Array.fromBase64(await host.files.readBytes({ path }));
  const drawn = await redraw(new Blob([bytes], { type: imageType(path) }));
  return uploadItem(await host.attachments.addPicture({ path, picture: drawn.picture }), baseName(path), drawn);
}

async function readFile(file: File): Promise<Attached> {
  const { name, size } = file;
  if (size > UPLOAD_LIMIT_BYTES)
    throw new CodalusError('too-large', `It has ${formatSize(size)}; the limit is ${formatSize(UPLOAD_LIMIT_BYTES)}.`);
  const bytes = await base64Of(file);
  const drawn = isPicture(name) || /^image\/(?!svg)/.test(file.type) ? await redraw(file) : undefined;
  return uploadItem(await host.attachments.addFile({ name, bytes, picture: drawn?.picture }), name, drawn);
}

function attachEach<Item>(items: readonly Item[], start: (item: Item) => unknown): void {
  if (items.length <= MOST_AT_ONCE) items.forEach(start);
  else notify({ severity: 'error', message: `Attach at most ${MOST_AT_ONCE} files at once, or their folder with @.` });
}

/** A file, picture or folder on the host's disk. */
export function attachPath(path: string): Promise<void> {
  return whenRead(baseName(path), readPath(path));
}

export function attachFiles(files: Iterable<File>): void {
  attachEach([...files], (file) => whenRead(file.name, readFile(file)));
}

export function canDrop({ dataTransfer }: DragEvent): boolean {
  return ['Files', DRAG_TYPE, TAB_DRAG_TYPE].some((type) => dataTransfer?.types.includes(type));
}

export function attachDropped(data: DataTransfer): void {
  const tab = allTabs().find(({ id }) => id === data.getData(TAB_DRAG_TYPE));
  attachEach<string>(tab?.path ? [tab.path] : JSON.parse(data.getData(DRAG_TYPE) || '[]'), attachPath);
  attachFiles(data.files);
}

export function attachPasted(event: ClipboardEvent): void {
  const { files, types = [] } = event.clipboardData ?? {};
  // Office programs add a picture of the text that was copied.
  if (!files?.length || (types.includes('text/plain') && types.includes('text/html'))) return;
  event.preventDefault();
  attachFiles(files);
}
