export const PATTERN = {
  label: 'local-midnight',
  definition: "A day's start or end is worked out in the time zone of whichever machine runs the code.",
};

export const FINDINGS = [
  {
    title: 'Invoices for late evening orders carry the next day as their date',
    affects: 'billing/invoice-date.ts',
    evidence: 'An order at 23:40 in Lisbon is dated the next day when the Berlin worker bills it.',
  },
  {
    title: 'The daily sales report drops its last hour',
    affects: 'reports/daily-sales.ts',
    evidence: 'Totals match the ledger only on the host that runs in UTC.',
  },
  {
    title: 'Coupons expire an hour early for some customers',
    affects: 'checkout/coupons.ts',
    evidence: 'The same coupon is valid on one API node and expired on another.',
  },
];

export const SAMPLE_HYPOTHESIS = {
  actor: 'demo',
  claim_key: 'day-boundary-uses-host-zone',
  title: "Sample: each service finds midnight in its host's time zone",
  root_cause: "There is no shared definition of the shop's day, so each service cuts days at its own host's midnight.",
  supporting_evidence: [
    { id: 'B001', reason: 'The date depends on which worker bills the order.' },
    { id: 'B002', reason: 'The totals are right only on the UTC host.' },
    { id: 'B003', reason: 'Two nodes disagree about the same moment.' },
  ],
  alternatives: ["The hosts' clocks have drifted apart."],
  confidence: 'medium',
  confidence_basis: 'This is a sample that ships with the demo. Nobody investigated it.',
  falsifier: 'Any of the three still happens when every host runs in the same time zone.',
};

export const FOURTH_INCIDENT = {
  task: 'Gift cards expire early for some customers, near the end of the day',
  files: ['checkout/coupons.ts'],
};
