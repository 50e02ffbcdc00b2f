import { hierarchy, treemap } from 'd3-hierarchy';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { indexBy } from '../../../common/collections.ts';
import { plural } from '../../../common/text.ts';
import { usePage } from '../context.ts';
import { useSize } from '../use-size.ts';
import type { FixedPlace, Trend } from './places.ts';

interface Patch {
  name: string;
  file?: FixedPlace;
  children?: Patch[];
}

export const TREND_SIGNS: Record<Trend, string> = { rising: '↑', steady: '', falling: '↓' };
export const TREND_WORDS: Record<Trend, string> = {
  rising: 'growing share',
  steady: 'steady share',
  falling: 'shrinking share',
};

const HEADING_HEIGHT = 18;
/** Tiles are laid out square and then widened, because names are wide. */
const STRETCH = 2;

/** A name such as `index.ts` says nothing without its folder. */
const nameFile = (path: string): string => /[^/]+(?:\/(?:index|mod|main|__init__)\.\w+)?$/.exec(path)?.[0] ?? path;

/** Each file is a tile as large as its count of fixes, among the others of its area. */
export function FixTiles({ files, areaOf }: { files: FixedPlace[]; areaOf: (file: string) => string }): VNode {
  const { route, href } = usePage();
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const areas = [...indexBy(files, ({ key }) => [areaOf(key)])].map(([name, held]): Patch => {
    return {
      name,
      children: held.map((file) => ({
        name: nameFile(file.key.slice(file.key.startsWith(name) ? name.length : 0)),
        file,
      })),
    };
  });
  const tree = hierarchy<Patch>({ name: '', children: areas })
    .sum(({ file }) => file?.fixes.length ?? 0)
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const laidOut = treemap<Patch>()
    .size([width / STRETCH, height])
    .paddingInner(({ depth }) => (depth === 0 ? 4 : 1.5))
    .paddingTop(({ depth }) => (depth === 1 ? HEADING_HEIGHT : 0))(tree);
  const patches = (laidOut.children ?? []).flatMap((area) => area.descendants());
  return (
    <div ref={frame} class="tiles">
      {patches.map(({ data: { name, file }, x0, x1, y0, y1 }) => {
        const box = { left: `${STRETCH * x0}px`, top: `${y0}px`, width: `${STRETCH * (x1 - x0)}px` };
        if (!file) {
          return (
            <span key={name} class="area" style={box} title={name}>
              <bdi>{name}</bdi>
            </span>
          );
        }
        const { trend } = file;
        const label = [file.key, plural(file.fixes.length, 'fix', 'fixes'), trend && TREND_WORDS[trend]];
        return (
          <a
            key={file.key}
            class={`tile ${trend ?? 'steady'}`}
            style={{ ...box, height: `${y1 - y0}px` }}
            href={href({ place: route.place === file.key ? '' : file.key })}
            title={label.filter(Boolean).join(', ')}
            aria-current={route.place === file.key}
          >
            <b>
              {file.fixes.length}
              {trend && TREND_SIGNS[trend]}
            </b>{' '}
            {name}
          </a>
        );
      })}
    </div>
  );
}
