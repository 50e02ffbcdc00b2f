import { today } from '../../src/common/dates.ts';
import { newRecord } from '../../src/records/frontmatter/write.ts';
import { hypothesisBlocks, outcomeLine } from '../../src/records/hypothesis-body.ts';
import { formatId, typeOfId } from '../../src/records/ids.ts';
import { KINDS } from '../../src/records/kinds.ts';
import { BOARD, cliJson } from '../support/product.ts';
import { commitAll, commitOnDay, git, readFile, repository, writeFiles } from '../support/scratch.ts';

/* A made-up shop, with a git history and a board. */

export function recordFile(id: string, fields: object, ...blocks: (string | undefined)[]) {
  const type = typeOfId(id);
  return { [`${BOARD}/${KINDS[type].folder}/${id}-record.md`]: newRecord({ id, type, ...fields }, blocks) };
}

export function hypothesisFile(id: string, pattern: string, status: string, title: string, cited: string[], more = {}) {
  const content = {
    cause: `${title}.`,
    evidence: cited.map((entry) => ({ id: entry, reason: 'Its trace shows the same sequence.' })),
    alternatives: ['A library upgrade changed a default.'],
    counterEvidence: [],
    basis: 'The cited entries fail in the same way.',
    falsifier: 'It happens again once this cause is removed.',
    evaluations: [],
    ...more,
  };
  const fields = { title, status, claim_key: id, confidence: 'medium', pattern_ids: [pattern], derived_from: cited };
  const outcomes = (content.outcomes ?? []).map((outcome) => `## Outcome history\n\n- ${outcomeLine(outcome)}`);
  return recordFile(id, fields, ...hypothesisBlocks(content), ...outcomes);
}

const PATTERNS = ['retry-without-idempotency', 'stale-cache-after-write', 'local-midnight', 'money-as-float'];

/** Title, path, pattern, priority, found, and fixed or the next step. */
const BUGS = [
  ['Card is charged twice after a gateway timeout', 'payments/charge.ts', 1, 'P0', '01-12', '01-15'],
  ['Order confirmation is emailed three times', 'mail/confirm.ts', 1, 'P2', '02-20', '03-02'],
  ['Warehouse gets two pick lists for one order', 'shipping/pick-list.ts', 1, 'P1', '04-08', 'review'],
  ['Refund is issued twice when the worker restarts', 'payments/refund.ts', 1, 'P0', '05-19', 'tdd'],
  ['Stock drops by two for a single purchase', 'catalog/stock.ts', 1, 'P1', '06-02', 'tdd'],
  ['Old price shows for minutes after an edit', 'catalog/price.ts', 2, 'P1', '02-03', '02-10'],
  ['Removed item returns to the cart', 'checkout/cart.ts', 2, 'P2', '03-22', '03-30'],
  ['Sold-out product can still be ordered', 'catalog/availability.ts', 2, 'P1', '05-11', 'validate'],
  ['Label prints the previous address', 'shipping/label.ts', 2, 'P2', '05-24', 'tdd'],
  ['Coupons expire an hour early', 'checkout/coupons.ts', 3, 'P2', '03-29', '04-20'],
  ['Daily sales report drops its last hour', 'reports/daily.ts', 3, 'P2', '04-02', 'review'],
  ['Late orders get the next day on the invoice', 'payments/invoice.ts', 3, 'P3', '04-14', 'tdd'],
  ['Basket total is a cent short', 'checkout/total.ts', 4, 'P1', '01-05', '01-28'],
  ['Tax report disagrees with the ledger', 'reports/tax.ts', 4, 'P2', '01-19', '01-28'],
  ['Search ignores accented letters', 'catalog/search.ts', 0, 'P3', '05-02', 'tdd'],
] as const;

const HELD = {
  event_id: 'out-1',
  entry_id: 'B013',
  hypothesis_id: 'H004',
  fix_result: 'held',
  actor: 'test',
  hypothesis_disposition: 'confirmed',
  fix_summary: 'Amounts are whole cents now.',
  evidence_ids: ['B013'],
  observed_until: '2026-03-01',
  context_used: false,
};
const REJECTION = {
  date: '2026-04-10',
  status: 'rejected',
  actor: 'test',
  evidence: ['B003'],
  reason: 'The broker log shows one delivery for each duplicate.',
};

export function emptyBoard() {
  const root = repository();
  cliJson(root, ['init']);
  return root;
}

/** Four fixes of one problem, older fixes of the cart, newer ones of the mailer, a stated cause and a revert. */
export function sampleHistory() {
  const root = repository({ 'web/cart.ts': 'export const cart = [];\n', 'mail/send.ts': 'export const mail = [];\n' });
  const append = (path: string, line: string) => writeFiles(root, { [path]: `${readFile(root, path)}${line}\n` });
  const charge = (count: number) =>
    `function charge() {\n  sendOnce(idempotencyKey, attempt${count});\n${'  markCharged();\n'.repeat(count)}}\n`;
  commitOnDay(writeFiles(root, { 'pay/charge.ts': charge(0) }), 0, 'Take payments');
  for (const [at, part] of [
    'badge',
    'coupon',
    'quantity',
    'currency',
    'icon',
    'spinner',
    'tooltip',
    'footer',
  ].entries())
    commitOnDay(append('web/cart.ts', `const ${part} = ${at};`), 1 + at, `Fix the ${part}`);
  for (const [at, when] of ['on retry', 'after a timeout', 'on restart', 'on a double click'].entries())
    commitOnDay(writeFiles(root, { 'pay/charge.ts': charge(at + 1) }), 10 + at * 10, `Fix duplicate charge ${when}`);
  const pooled = commitOnDay(append('mail/send.ts', 'const pool = 9;'), 50, 'Pool the mail connections');
  git(root, 'revert', '--no-commit', pooled);
  commitOnDay(
    root,
    51,
    `Revert "Pool the mail connections"\n\nThis reverts commit ${pooled}.\n\nThe relay drops idle ones.`,
  );
  const diagnosis = '\n\nCause: the header was folded twice.\nRuled out: the spam filter.';
  for (const [at, part] of ['sender', 'signature', 'greeting', 'subject'].entries())
    commitOnDay(
      append('mail/send.ts', `const ${part} = ${at};`),
      60 + at,
      `Fix the ${part}${at === 3 ? diagnosis : ''}`,
    );
  return root;
}

/** Enough finished work to fill a lane, a pattern of features, a group without a pattern, and changed minds. */
function laterRecords() {
  const done = {
    status: 'resolved',
    priority: 'P2',
    discovered: '2026-01-02',
    resolved: '2026-01-03',
    affects: 'web/',
  };
  const features = Array.from({ length: 80 }, (_, index) =>
    recordFile(formatId('F', index + 1), {
      ...done,
      title: `Let a shopper who comes back from another device pick up step ${index + 1} of the order`,
      pattern_ids: index < 3 ? ['P005'] : [],
    }),
  );
  const bug = { status: 'open', priority: 'P3', discovered: '2026-02-01', affects: 'ui/menu.ts' };
  const reopening = {
    date: '2026-05-01',
    status: 'proposed',
    actor: 'test',
    evidence: ['B012'],
    reason: 'One host runs on local time.',
  };
  return [
    ...features,
    recordFile('F081', { ...bug, title: 'Remember the last address', discovered: today() }),
    recordFile('P005', { label: 'resume-an-order', status: 'active' }),
    hypothesisFile('H005', 'P005', 'proposed', 'Orders live in one browser', ['F001', 'F002']),
    recordFile('B016', { ...bug, title: 'Menu closes at once', related: ['B017'] }),
    recordFile('B017', { ...bug, title: 'Dropdown flickers' }),
    recordFile('B018', { ...bug, title: 'Popover vanishes', related: ['B017'], recurrence_of: ['B017'] }),
    hypothesisFile('H006', 'P003', 'proposed', 'Hosts disagree about midnight', ['B010', 'B011', 'B012'], {
      evaluations: [{ ...REJECTION, evidence: ['B011'], reason: 'Every host is on UTC.' }, reopening],
    }),
    recordFile(
      'L001',
      { title: 'Round at every step', status: 'resolved', outcome_status: 'supported', confidence: 'high' },
      '## Takeaway\n\nRound each line.\n\n## Retired\n\nReplaced by L002.',
    ),
  ];
}

export function sampleBoard(root = emptyBoard()) {
  const bugs = BUGS.map(([title, affects, pattern, priority, found, next], index) => {
    const state = /^\d/.test(next) ? { status: 'resolved', resolved: `2026-${next}` } : { status: 'open', needs: next };
    const pattern_ids = pattern ? [formatId('P', pattern)] : [];
    const fields = { title, affects, priority, discovered: `2026-${found}`, pattern_ids, ...state };
    const body = `## Evidence\n\nSeen in **production**, in \`${affects}\`.\n\n## Done when\n\n- [ ] A test reproduces it`;
    return recordFile(formatId('B', index + 1), { ...fields, recurrence_of: index === 3 ? ['B001'] : [] }, body);
  });
  const note = { discovered: '2026-05-20', status: 'open' };
  const files = [
    ...bugs,
    ...PATTERNS.map((label, index) => recordFile(formatId('P', index + 1), { label, status: 'active' })),
    recordFile(
      'Q001',
      { ...note, title: 'Does the gateway accept a request key?', affects: 'payments/' },
      'Ask about the sandbox too.',
    ),
    recordFile('O001', { ...note, title: 'Workers restart at every deploy', affects: 'shipping/' }),
    hypothesisFile('H001', 'P001', 'rejected', 'The queue delivers messages twice', ['B002', 'B003'], {
      evaluations: [REJECTION],
    }),
    hypothesisFile('H002', 'P001', 'proposed', 'Retried jobs carry no request key', ['B001', 'B004', 'B005'], {
      cause: 'A job that times out runs again from the start, and nothing tells the second run from the first.',
    }),
    hypothesisFile('H003', 'P002', 'proposed', 'The cache is cleared before the commit', ['B006', 'B008'], {
      cause: 'A reader refills it with the old row in between.',
    }),
    hypothesisFile('H004', 'P004', 'confirmed', 'Each layer rounds a float its own way', ['B013', 'B014'], {
      outcomes: [HELD],
    }),
    ...laterRecords(),
    recordFile(
      'L002',
      {
        ...note,
        title: 'Keep money in whole cents',
        confidence: 'high',
        outcome_status: 'supported',
        pattern_ids: ['P004'],
        derived_from: ['B013'],
      },
      '## Takeaway\n\nConvert to a decimal only for display.',
    ),
  ];
  commitAll(writeFiles(root, Object.assign({}, ...files)), 'Add the board');
  return root;
}
