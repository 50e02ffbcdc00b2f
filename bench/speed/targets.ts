import { median, percentile } from '../support/timing.ts';
import type { FixFigures } from './fixes.ts';
import type { Measured } from './measure.ts';
import type { ImportFigures } from './past-sessions.ts';

export type Row = [what: string, measured: string, target: string, verdict: string];

export interface Run {
  ours: Measured;
  peer?: Record<string, number>;
}

const AGAINST_PEER: [ours: string, theirs: string, times: number][] = [
  ['MCP board_context', 'task_search, a task', 30],
  ['MCP board_list_entries search', 'task_search, two words', 30],
  ['MCP board_get_entry', 'task_view', 25],
  ['MCP board_list_entries', 'task_list', 10],
  ['MCP board_create_entry', 'task_create', 30],
  ['MCP board_update_entry', 'task_edit', 30],
  ['CLI list_entries search', 'backlog search', 6],
];
const READS = /^MCP board_(?:context|list_entries|get_entry|insights|status)/;

const round = (value: number): string => String(Number(value.toPrecision(3)));
const verdict = (isMet: boolean): string => (isMet ? 'met' : 'MISSED');

export function atMost(what: string, value: number, base: number, times: number): Row {
  return [
    what,
    `${round(value / base)} times (${round(value)} / ${round(base)} ms)`,
    `${times} or less`,
    verdict(value <= base * times),
  ];
}

export function under(what: string, megabytes: number, most: number): Row {
  return [what, `${round(megabytes)} MB`, `under ${most}`, verdict(megabytes < most)];
}

export function worst(values: [name: string, value: number][]): [name: string, value: number] {
  return values.reduce((most, next) => (next[1] > most[1] ? next : most), ['none', 0]);
}

function slowest({ figures }: Measured, names: RegExp): [name: string, value: number] {
  return worst([...figures].filter(([name]) => names.test(name)).map(([name, { warm }]) => [name, warm]));
}

export function judgeHooks(when: string, times: Map<string, number[]>, bareMs: number): Row[] {
  const all = [...times.values()].flat();
  const [kind, slowest] = worst([...times].map(([name, own]) => [name, percentile(own, 0.5)]));
  return [
    atMost(`Served hooks ${when}: the median, against bare Node`, percentile(all, 0.5), bareMs, 0.33),
    atMost(`Served hooks ${when}: the median of the slowest kind (${kind})`, slowest, bareMs, 0.33),
    atMost(`Served hooks ${when}: the 99th percentile of ${all.length}`, percentile(all, 0.99), bareMs, 1),
  ];
}

function judgeColdCalls({ figures }: Measured, bareMs: number): Row[] {
  const times = [...figures].map(([name, { cold }]): [string, number] => [name, cold]);
  const [name, ms] = worst(times);
  const met = times.filter(([, cold]) => cold <= 8 * bareMs).length;
  return [
    atMost(
      `With no cache: the median call (${met} of ${times.length} meet it), against bare Node`,
      median(times.map(([, cold]) => cold)),
      bareMs,
      8,
    ),
    atMost(`With no cache: the slowest call (${name}), against bare Node`, ms, bareMs, 8),
  ];
}

function atOneThousand({ ours, peer }: Run, bareMs: number): Row[] {
  const warm = (name: string): number => ours.figures.get(name)?.warm ?? Number.NaN;
  const [[served, servedMs], [command, commandMs]] = [slowest(ours, /^Hook/), slowest(ours, /^Command hook/)];
  return [
    ...(peer ? AGAINST_PEER : []).map(([name, theirs, times]): Row => {
      const theirMs = peer?.[theirs] ?? Number.NaN;
      return [
        `${name}, against ${theirs}`,
        `${round(theirMs / warm(name))} times as fast (${round(warm(name))} / ${round(theirMs)} ms)`,
        `${times}`,
        verdict(theirMs >= warm(name) * times),
      ];
    }),
    ...['insights', 'status'].map((name) =>
      atMost(`MCP board_${name}, against our context`, warm(`MCP board_${name}`), warm('MCP board_context'), 1),
    ),
    atMost(`Slowest served hook (${served}), against bare Node`, servedMs, bareMs, 0.5),
    atMost(`Slowest command hook (${command}), against bare Node`, commandMs, bareMs, 5),
    ...judgeColdCalls(ours, bareMs),
  ];
}

function atTenThousand(large: Measured, small: Measured): Row[] {
  const [read, readMs] = slowest(large, READS);
  const [hungriest, megabytes] = worst([...large.figures].map(([name, figure]) => [name, figure.megabytes]));
  const growth = (['warm', 'cold'] as const).map((kind): Row => {
    const [name] = worst(
      [...large.figures].map(([key, figure]) => [key, figure[kind] / (small.figures.get(key)?.[kind] ?? 1)]),
    );
    return atMost(
      `From 1,000 to 10,000, ${kind}: the steepest (${name})`,
      large.figures.get(name)?.[kind] ?? 0,
      small.figures.get(name)?.[kind] ?? 0,
      12,
    );
  });
  return [
    atMost(`At 10,000: slowest warm read (${read}), against a stat of every record`, readMs, large.statMs, 2),
    under('At 10,000: the server, after every tool and hook', large.serverMegabytes, 200),
    under(`At 10,000: the hungriest cold process (${hungriest})`, megabytes, 200),
    ...growth,
  ];
}

export function targetRows(runs: Map<string, Run>, bareMs: number): Row[] {
  const [small, large] = [runs.get('1000'), runs.get('10000')];
  const [size, startMs] = worst([...runs].map(([name, { ours }]) => [name, ours.startMs]));
  return [
    ...(small ? atOneThousand(small, bareMs) : []),
    atMost(`Slowest server start (${size}), against bare Node`, startMs, bareMs, 3.5),
    ...(small && large ? atTenThousand(large.ours, small.ours) : []),
  ];
}

export function judgeFixes(few: FixFigures, many: FixFigures): Row[] {
  return [...many.hooks].map(([name, ms]) =>
    atMost(`With 10,000 fixes, against 100: ${name}`, ms, few.hooks.get(name) ?? Number.NaN, 1.5),
  );
}

export function judgeImports(imports: ImportFigures[], bareMs: number): Row[] {
  const sum = (key: keyof ImportFigures): number => imports.reduce((total, figures) => total + figures[key], 0);
  const most = (key: keyof ImportFigures): number => Math.max(...imports.map((figures) => figures[key]));
  return [
    atMost(
      `Importing ${round(sum('megabytes'))} MB of past sessions, against a bare read`,
      sum('importMs'),
      sum('bareMs'),
      2,
    ),
    under('The peak of an import', most('peakMegabytes'), 200),
    atMost('Importing again with nothing new, against bare Node', most('againMs'), bareMs, 10),
  ];
}
