import { plural, share } from '../../common/text.ts';
import type { GuardBacktest } from '../../guard/replay.ts';
import { table } from '../terminal.ts';

export function renderGuardBacktest({ commits, spoke, ...groups }: GuardBacktest): string {
  if (commits === 0) return '';
  const labelled = [
    ['Reverts of fixes', groups.reverts_of_fixes],
    ['Reverted changes that landed again', groups.relandings],
    ['Other reverts', groups.other_reverts],
  ] as const;
  const rows = labelled.flatMap(([label, { caught, cases }]) => (cases > 0 ? [[label, share(caught, cases)]] : []));
  const rate = `Shown only the diffs of ${plural(commits, 'commit')}, the guard would have spoken at ${share(spoke, commits)}.`;
  return rows.length > 0
    ? `${rate} It named the right commit for:\n${table(rows, '  ')}`
    : `${rate} None is a revert that names its commit, so there is no known answer to look for.`;
}
