import { getMessage } from '../../common/errors.ts';
import { type History, loadHistory } from '../../history/history.ts';
import type { Checkout } from '../../store/checkout.ts';
import { describeIndexing, emptyHistory, pageHistory } from '../history/page-history.ts';
import type { PageHistory } from '../model.ts';

type Followed = { history: PageHistory; reading?: string };

/** Gives a function that answers at once with what is known of history, and brings that up to date meanwhile. */
export function followHistory(checkout: Checkout): () => Promise<Followed> {
  let shown: { history: PageHistory; from?: History } = { history: emptyHistory() };
  let isBuilding = false;
  const build = async (from: History): Promise<void> => {
    isBuilding = true;
    const history = await pageHistory(checkout).catch((error: unknown) =>
      emptyHistory([`Git history could not be shown: ${getMessage(error)}`]),
    );
    shown = { history, from };
    isBuilding = false;
  };
  return async () => {
    const now = await loadHistory(checkout, { wait: false });
    const isCurrent = shown.from && shown.from.index === now.index && `${shown.from.warnings}` === `${now.warnings}`;
    if (!isCurrent && !isBuilding) void build(now);
    const step = now.index ? 'Its fixes are being compared.' : 'Its commits are being listed.';
    return { history: shown.history, reading: describeIndexing(now.indexing) ?? (isBuilding ? step : undefined) };
  };
}
