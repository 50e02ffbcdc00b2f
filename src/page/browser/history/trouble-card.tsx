import type { VNode } from 'preact';
import { DAY_MS } from '../../../common/dates.ts';
import { plural } from '../../../common/text.ts';
import type { PageCluster, PageRecord, PageTrouble } from '../../model.ts';
import type { Catalog } from '../catalog.ts';
import { usePage } from '../context.ts';
import { routeToCluster } from '../investigations/chosen-cluster.ts';
import { Paged } from '../lists.tsx';
import { CardLink } from '../panel/connections.tsx';
import { DatedRow } from '../parts.tsx';
import { MatchesWithin, RankedCard, type RankedCardProps } from '../ranked-card.tsx';
import { type Happening, Timeline } from '../timeline.tsx';
import { HunkFigure } from './hunk.tsx';

const LINES_ON_A_CARD = 12;

function describeSpan(fixes: readonly PageRecord[]): string {
  const days = (Date.parse(fixes[0]?.discovered ?? '') - Date.parse(fixes.at(-1)?.discovered ?? '')) / DAY_MS;
  if (days < 60) return plural(days, 'day');
  return days < 730 ? plural(Math.round(days / 30.4), 'month') : plural(Math.round(days / 365), 'year');
}

/** The pattern's cluster whose entries list all of these fixes. */
function findAdoption(catalog: Catalog, fixes: readonly PageRecord[]): PageCluster | undefined {
  const holds = ({ members }: PageCluster, fix: PageRecord): boolean =>
    catalog.linkedTo(fix).some(({ key }) => members.includes(key));
  return catalog.clusters.find((cluster) => cluster.pattern && fixes.every((fix) => holds(cluster, fix)));
}

function FixWithHunk({ fix }: { fix: PageRecord }): VNode {
  const hunk = usePage().texts?.get(fix.key)?.hunks?.[0];
  return (
    <>
      <DatedRow record={fix} />
      {hunk && <HunkFigure hunk={hunk} most={LINES_ON_A_CARD} />}
    </>
  );
}

function Details({ trouble: { key, unfixed }, fixes }: { trouble: PageTrouble; fixes: PageRecord[] }): VNode {
  const adoption = findAdoption(usePage().catalog, fixes);
  return (
    <>
      {unfixed && (
        <p class="callout warn">
          <b>Worth a look:</b> what these fixes corrected may still be at {unfixed.join(', ')}.
        </p>
      )}
      <h4>The fixes, latest first</h4>
      <Paged items={fixes} firstCount={3} row={(fix) => <FixWithHunk fix={fix} />} />
      <p class="aside adoption">
        {adoption ? (
          <>
            On the board as <CardLink to={routeToCluster(adoption)} title={adoption.title} />.
          </>
        ) : (
          <>
            If this is one problem, put it on the board: <code>engineering-board trouble {key}</code>
          </>
        )}
      </p>
    </>
  );
}

export function TroubleCard({
  trouble,
  ...state
}: { trouble: PageTrouble } & Pick<RankedCardProps, 'isOpen' | 'isChosen'>): VNode {
  const { catalog } = usePage();
  const fixes = catalog.recordsAt(trouble.commits);
  const happenings = fixes.map(({ id, title, discovered: date = '' }): Happening => {
    return { date, look: 'fixed', title: `${id} on ${date}: ${title}` };
  });
  return (
    <RankedCard
      {...state}
      rank={catalog.history.trouble.indexOf(trouble) + 1}
      title={trouble.title}
      subtitle={trouble.why}
      to={{ trouble: trouble.key }}
    >
      <MatchesWithin keys={trouble.commits} />
      <Timeline happenings={happenings}>
        <span class="fixed">
          Fixed {fixes.length === 2 ? 'twice' : `${fixes.length} times`} in {describeSpan(fixes)}
        </span>
      </Timeline>
      {state.isOpen && <Details trouble={trouble} fixes={fixes} />}
    </RankedCard>
  );
}
