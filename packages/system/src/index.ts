export * from './credentials/index.ts';
export * from './network/index.ts';
export * from './processes/index.ts';
export * from './spelling.ts';
export * from './still-waiting.ts';
export * from './storage/index.ts';
export * from './token.ts';
export * from './waiting.ts';
