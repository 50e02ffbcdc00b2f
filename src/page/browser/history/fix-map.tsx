import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { plural } from '../../../common/text.ts';
import { usePage } from '../context.ts';
import { HiddenByFilter, Paged, Section } from '../lists.tsx';
import { DatedRow } from '../parts.tsx';
import { FixTiles, TREND_SIGNS, TREND_WORDS } from './fix-tiles.tsx';
import { divideIntoAreas, type FixedPlace, listPlaces, measurePeriod, type Period } from './places.ts';

const MOST_TILES = matchMedia('(max-width: 800px)').matches ? 12 : 22;
/** A tile that is this much smaller than the largest has no room for its name. */
const SMALLEST_TILE = 1 / 12;
const BARS = 24;

/** A place's fixes over the whole period, in equal spans of time. */
function Bars({ place, period: { first, last, recentFrom } }: { place: FixedPlace; period: Period }): VNode {
  const toBar = (day = ''): number =>
    Math.min(
      BARS - 1,
      Math.floor((BARS * (Date.parse(day) - Date.parse(first))) / (Date.parse(last) - Date.parse(first) || 1)),
    );
  const bars = place.fixes.map(({ discovered }) => toBar(discovered));
  const counts = Array.from({ length: BARS }, (_, bar) => bars.filter((one) => one === bar).length);
  const tallest = Math.max(...counts);
  return (
    <svg class="bars" viewBox={`0 0 ${BARS} 1`} preserveAspectRatio="none" aria-hidden="true">
      {counts.map((count, bar) => (
        <rect
          key={bar}
          class={bar >= toBar(recentFrom) ? 'recent' : ''}
          x={bar}
          y={1 - count / tallest}
          width="0.8"
          height={count / tallest}
        />
      ))}
    </svg>
  );
}

/** A folder is divided when its subfolders have rows of their own. */
function PlaceRow({ place, period, isDivided }: { place: FixedPlace; period: Period; isDivided?: boolean }): VNode {
  const { route, href } = usePage();
  const { key, fixes, recent, trend } = place;
  const isChosen = route.place === key;
  return (
    <>
      <a class="row place" href={href({ place: isChosen ? '' : key })} aria-current={isChosen}>
        <span class="title">
          {key} {isDivided && <span class="aside">without subfolders</span>}
        </span>
        {trend && <Bars place={place} period={period} />}
        <b>{fixes.length}</b>
        {trend && (
          <span class={`trend ${trend}`}>
            {TREND_SIGNS[trend]} {TREND_WORDS[trend]}
          </span>
        )}
      </a>
      {isChosen && (
        <div class="fixes-here">
          <p class="aside">
            {plural(fixes.length, 'fix', 'fixes')}
            {trend && `, ${recent} of them since ${period.recentFrom}`}.
          </p>
          <Paged items={fixes} firstCount={5} row={(fix) => <DatedRow record={fix} />} />
        </div>
      )}
    </>
  );
}

export function FixMap(): VNode | null {
  const { catalog, route, matching } = usePage();
  const period = useMemo(() => measurePeriod(catalog.history), [catalog.history]);
  const { fixes, areaOf, files, areas } = useMemo(() => {
    const fixes = period.fixes.filter((fix) => matching.has(fix));
    const areaOf = divideIntoAreas(period.fixes);
    return { fixes, areaOf, files: listPlaces(fixes, period, String), areas: listPlaces(fixes, period, areaOf) };
  }, [period, matching]);
  if (period.fixes.length === 0) return null;
  const chosenFile = files.find(({ key }) => key === route.place);
  const isDivided = ({ key }: FixedPlace): boolean =>
    areas.some((area) => area.key !== key && area.key.startsWith(key));
  const most = files[0]?.fixes.length ?? 0;
  const tiles = files.slice(0, MOST_TILES).filter((file) => file.fixes.length >= most * SMALLEST_TILE);
  const lead = `The most fixed ${tiles.length} of ${plural(files.length, 'source file')}, with how many fixes each had. Choose one to list them.`;
  return (
    <Section title="Where fixes land" lead={fixes.length > 0 ? lead : undefined}>
      {fixes.length > 0 && (
        <div class="card fix-map">
          <FixTiles files={tiles} areaOf={areaOf} />
          {period.showsChange && (
            <p class="aside map-key">
              Since {period.recentFrom}, a file's share of all fixes <span class="swatch rising">↑ grew</span>{' '}
              <span class="swatch steady">held</span> <span class="swatch falling">↓ shrank</span>
            </p>
          )}
          {chosenFile && <PlaceRow key={chosenFile.key} place={chosenFile} period={period} />}
          <h3>
            Fixes by folder
            {period.showsChange && `, from ${period.first} to ${period.last}. Blue is since ${period.recentFrom}.`}
          </h3>
          <Paged
            items={areas}
            firstCount={5}
            row={(place) => <PlaceRow place={place} period={period} isDivided={isDivided(place)} />}
          />
        </div>
      )}
      <HiddenByFilter count={period.fixes.length - fixes.length} />
    </Section>
  );
}
