export * from './cleared.ts';
export { keptRange, shareBudget } from './context/budget.ts';
export * from './context/parts.ts';
export * from './create-gate.ts';
export * from './gate.ts';
export { gathered } from './gathered.ts';
export * from './redaction/index.ts';
export * from './requests/request.ts';
