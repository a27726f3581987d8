import { approvalsPart } from '../parts/approvals.ts';
import type { Service } from '../service.ts';

export const approvalsService: Service<'approvals'> = async (context) => {
  const approvals = await context.use(approvalsPart);
  return {
    current: () => approvals.current(),
    answer: ({ id, answer }) => approvals.answer(id, answer),
    async reviewWaitingRules(_, { signal }) {
      const [{ offerWaitingRules }, { sandboxPart }] = await Promise.all([
        import('@codalus/broker'),
        import('../parts/sandbox.ts'),
      ]);
      const sandbox = await context.use(sandboxPart);
      return offerWaitingRules(sandbox, context.folder, (request) => approvals.ask(request, signal));
    },
  };
};
