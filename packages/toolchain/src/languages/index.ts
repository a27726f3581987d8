export type { Target } from './access.ts';
export { editorConfigOf, editorConfigPaths } from './editor-config.ts';
export { createLanguages, type Languages } from './languages.ts';
export { createPython, type Python } from './python/python.ts';
export type { Queries, TargetPosition } from './queries.ts';
