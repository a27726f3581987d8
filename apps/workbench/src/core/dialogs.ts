import { createSignal } from 'solid-js';

interface Question<Choice extends string = string> {
  title: string;
  detail?: string;
  /** The first is the default, unless `destructive` is set. Cancel is always added. */
  choices: readonly Choice[];
  /** The first choice loses something: it is drawn red, and Enter cancels. */
  destructive?: boolean;
}

interface OpenQuestion extends Question {
  answer(choice: string | undefined): void;
}

const [queue, setQueue] = createSignal<OpenQuestion[]>([]);

export function openQuestion(): OpenQuestion | undefined {
  return queue()[0];
}

/** Asks in a modal dialog, after any that are waiting. Undefined means Cancel. */
export function ask<const Choice extends string>(question: Question<Choice>): Promise<Choice | undefined> {
  return new Promise((resolve) => {
    const entry: OpenQuestion = {
      ...question,
      answer(choice) {
        setQueue((all) => all.filter((other) => other !== entry));
        resolve(choice as Choice | undefined);
      },
    };
    setQueue((all) => [...all, entry]);
  });
}
