export type { Ending, Piece } from './apis/api.ts';
export type { PluginCall, PluginProviders } from './apis/plugin.ts';
export { type Provider, providersIn } from './catalogue.ts';
export type { Prompt } from './history.ts';
export { parseObject } from './json.ts';
export * from './model.ts';
export * from './providers.ts';
export type { ProviderTarget } from './saved.ts';
