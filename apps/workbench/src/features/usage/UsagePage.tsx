import {
  count,
  dayOf,
  figure,
  formatCost,
  type ModelUsage,
  messageOf,
  tokensIn,
  type UsageReport,
  type UsageRow,
  type UsageTotals,
} from '@codalus/protocol';
import { createEffect, createSignal, For, type JSX, Match, on, onCleanup, Show, Switch } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import { host, onReconnect } from '../../core/host.ts';
import { showView } from '../../core/layout.ts';
import { session, settings } from '../../core/session.ts';
import { Banner } from '../../ui/Banner.tsx';
import { openOptions } from '../options/page.ts';
import { Calendar, DailyChart } from './charts.tsx';
import { compact, costText, dayName, daysAfter, TOKEN_KINDS } from './figures.ts';
import { PriceDialog } from './PriceDialog.tsx';
import { UsageTable } from './UsageTable.tsx';
import '../../ui/list-page.css';
import './usage.css';

/** Each gives its first day. */
const PERIODS = {
  'Last 7 days': (today: string) => daysAfter(today, -6),
  'Last 30 days': (today: string) => daysAfter(today, -29),
  'This month': (today: string) => `${today.slice(0, 8)}01`,
  'All time': () => undefined,
};
const VIEWS = ['Models', 'Conversations', 'Calendar'] as const;
const MOST_CHART_DAYS = 90;
const REFRESH_MILLISECONDS = 300;

const [period, setPeriod] = createSignal<keyof typeof PERIODS>('Last 30 days');
const [view, setView] = createSignal<(typeof VIEWS)[number]>('Models');

interface Shown extends UsageReport {
  today: string;
  since?: string;
  /** The ledger holds no titles: these are of the conversations that are open or in the history. */
  titles: Map<string, string>;
}

async function read(): Promise<Shown> {
  const today = dayOf(new Date());
  const since = PERIODS[period()](today);
  const report = await host.usage.report({ since });
  const known = report.conversations.length > 0 ? await host.conversations.list({}) : [];
  return { ...report, today, since, titles: new Map(known.map(({ id, title }) => [id, title])) };
}

const largestFirst = <Row extends UsageRow>(rows: Row[]): Row[] =>
  rows.toSorted((one, other) => tokensIn(other) - tokensIn(one));

function capText(): string {
  const [tokens, cost] = [settings['ai.usage.tokenCap'], settings['ai.usage.costCap']];
  const caps = [cost > 0 && formatCost(cost), tokens > 0 && `${compact(tokens)} tokens`].filter(Boolean);
  return caps.length > 0 ? `Cap: ${caps.join(' or ')}` : 'Set a Cap…';
}

function Totals(props: { totals: UsageTotals }): JSX.Element {
  return (
    <dl class="usage-totals">
      <div>
        <dt>Cost</dt>
        <dd>{costText(props.totals)}</dd>
      </div>
      <For each={TOKEN_KINDS}>
        {({ key, label }) => (
          <div>
            <dt>
              <span data-tokens={key} />
              {label}
            </dt>
            <dd title={count(props.totals[key], 'token')}>{compact(props.totals[key])}</dd>
          </div>
        )}
      </For>
      <div>
        <dt>Requests</dt>
        <dd>{figure(props.totals.requests)}</dd>
      </div>
    </dl>
  );
}

function ViewTabs(): JSX.Element {
  function move(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const index = (VIEWS.indexOf(view()) + step + VIEWS.length) % VIEWS.length;
    setView(VIEWS[index] ?? 'Models');
    (event.currentTarget.children[index] as HTMLElement).focus();
  }
  return (
    <div class="usage-tabs" role="tablist" aria-label="Usage by" onKeyDown={move}>
      <For each={VIEWS}>
        {(name) => (
          <button
            type="button"
            role="tab"
            aria-selected={view() === name}
            tabIndex={view() === name ? 0 : -1}
            onClick={() => setView(name)}
          >
            {name}
          </button>
        )}
      </For>
    </div>
  );
}

function ConversationName(props: { row: UsageRow; shown: Shown }): JSX.Element {
  const open = (): unknown =>
    attempt(() => host.conversations.open({ id: props.row.key }).then(() => showView('chat')));
  return (
    <Show
      when={!props.shown.features.includes(props.row)}
      fallback={
        <>
          <span class="label usage-feature">{props.row.key}</span>
          <span class="description">outside conversations</span>
        </>
      }
    >
      <Show when={props.shown.titles.get(props.row.key)} fallback={<span class="label">Unsaved conversation</span>}>
        {(title) => (
          <button type="button" class="link label" onClick={open}>
            {title()}
          </button>
        )}
      </Show>
      <span class="description">{dayName(props.row.lastDay)}</span>
    </Show>
  );
}

function Details(props: { shown: Shown; onPrice(model: ModelUsage): void }): JSX.Element {
  const days = (): UsageRow[] =>
    props.shown.days.filter(({ key }) => key >= (props.shown.since ?? '')).sort((a, b) => b.key.localeCompare(a.key));
  return (
    <div role="tabpanel" aria-label={view()}>
      <Switch>
        <Match when={view() === 'Models'}>
          <UsageTable
            heading="Model"
            rows={largestFirst(props.shown.models)}
            name={(row) => (
              <>
                <span class="label">{row.model}</span>
                <span class="description">{row.provider}</span>
              </>
            )}
            cost={(row) => (
              <button
                type="button"
                class="link"
                title={`Set the price of ${row.model}`}
                onClick={() => props.onPrice(row)}
              >
                {row.cost === undefined ? 'Set Price…' : costText(row)}
              </button>
            )}
          />
        </Match>
        <Match when={view() === 'Conversations'}>
          <UsageTable
            heading="Conversation"
            rows={largestFirst([...props.shown.conversations, ...props.shown.features])}
            name={(row) => <ConversationName row={row} shown={props.shown} />}
          />
        </Match>
        <Match when={view() === 'Calendar'}>
          <Calendar days={props.shown.days} today={props.shown.today} />
          <UsageTable heading="Day" rows={days()} name={({ key }) => dayName(key, { dateStyle: 'full' })} />
        </Match>
      </Switch>
    </div>
  );
}

function notesOn({ unpriced, uncounted }: UsageTotals): string {
  return [
    unpriced > 0 && `The cost lacks ${count(unpriced, 'request')} with no known price.`,
    uncounted > 0 && `The provider gave no counts for ${count(uncounted, 'request')}.`,
    "Costs are estimates: your provider's bill is what counts.",
  ]
    .filter(Boolean)
    .join(' ');
}

export function UsagePage(): JSX.Element {
  const [shown, setShown] = createSignal<Shown>();
  const [problem, setProblem] = createSignal('');
  const [priced, setPriced] = createSignal<ModelUsage>();
  let latest: Promise<Shown> | undefined;
  let timer: number | undefined;

  function load(): void {
    timer = undefined;
    const reading = read();
    latest = reading;
    reading.then(
      (next) => latest === reading && setShown(next) && setProblem(''),
      (error: unknown) => latest === reading && setProblem(messageOf(error)),
    );
  }
  function loadSoon(): void {
    timer ??= window.setTimeout(load, REFRESH_MILLISECONDS);
  }
  createEffect(on([period, () => JSON.stringify(settings['ai.usage.prices'])], load));
  onCleanup(host.usage.on('changed', loadSoon));
  onCleanup(onReconnect(loadSoon));
  onCleanup(() => clearTimeout(timer));

  return (
    <section class="list-page usage" aria-label="Usage">
      <Show when={problem()}>
        <Banner icon="warning" actions={[{ label: 'Try Again', run: load }]}>
          {problem()}
        </Banner>
      </Show>
      <div class="list-page-body">
        <header>
          <div>
            <h2>Usage</h2>
            <p>{session.folder ?? 'Windows with no folder'}</p>
          </div>
          <button type="button" class="button" onClick={() => openOptions('AI: Usage')}>
            {capText()}
          </button>
          <select
            class="field"
            aria-label="Period"
            data-autofocus
            onChange={(event) => setPeriod(event.currentTarget.value as keyof typeof PERIODS)}
          >
            <For each={Object.keys(PERIODS)}>{(name) => <option selected={name === period()}>{name}</option>}</For>
          </select>
        </header>
        <Show when={shown()}>
          {(now) => (
            <Show
              when={now().totals.requests > 0}
              fallback={
                <div class="empty-state">
                  <p>
                    {now().days.length > 0
                      ? 'No requests in this period. Choose a longer one.'
                      : 'Nothing yet. Each request to a model from this folder is counted here: its tokens, never its content.'}
                  </p>
                  <button type="button" class="button" onClick={() => showView('chat')}>
                    Open AI Chat
                  </button>
                </div>
              }
            >
              <Totals totals={now().totals} />
              <DailyChart
                days={now().days}
                today={now().today}
                first={now().since ?? daysAfter(now().today, 1 - MOST_CHART_DAYS)}
              />
              <ViewTabs />
              <Details shown={now()} onPrice={setPriced} />
              <p class="usage-notes">{notesOn(now().totals)}</p>
            </Show>
          )}
        </Show>
      </div>
      <Show when={priced()} keyed>
        {(model) => <PriceDialog model={model} onClose={() => setPriced(undefined)} />}
      </Show>
    </section>
  );
}
