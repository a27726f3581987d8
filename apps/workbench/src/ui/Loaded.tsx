import { messageOf } from '@codalus/protocol';
import { type Component, createSignal, ErrorBoundary, type JSX, Show } from 'solid-js';

interface LoadedProps<Props extends object> {
  name: string;
  load(): Promise<Component<Props>>;
  children(component: Component<Props>): JSX.Element;
}

function Loading<Props extends object>(props: LoadedProps<Props>): JSX.Element {
  const [outcome, setOutcome] = createSignal<() => JSX.Element>();
  props.load().then(
    (component) => setOutcome(() => () => props.children(component)),
    (error: unknown) =>
      setOutcome(() => () => {
        throw error;
      }),
  );
  return (
    <Show when={outcome()} keyed>
      {(draw) => draw()}
    </Show>
  );
}

/** Draws a component once its code has loaded. Its failure stays inside its own pane. */
export function Loaded<Props extends object>(props: LoadedProps<Props>): JSX.Element {
  return (
    <ErrorBoundary
      fallback={(error, retry) => (
        <div class="empty-state" role="alert">
          <p>
            {props.name} stopped working: {messageOf(error)}
          </p>
          <button type="button" class="button" onClick={retry}>
            Try Again
          </button>
        </div>
      )}
    >
      <Loading {...props} />
    </ErrorBoundary>
  );
}
