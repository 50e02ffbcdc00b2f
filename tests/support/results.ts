import assert from 'node:assert/strict';

/** `names` is a space-separated list of keys that callers rely on. */
export function assertKeys(result, names: string) {
  assert.deepEqual(
    names.split(' ').filter((name) => !(name in result)),
    [],
    `missing from ${JSON.stringify(result)}`,
  );
}

export const change = (action, more = {}) => ({
  action,
  actor: 'test',
  hypothesis_id: 'H001',
  evidence_ids: ['B001'],
  ...(action === 'reopen' ? { new_evidence_reason: 'Seen again.' } : { reason: 'Measured.' }),
  ...more,
});

export const outcome = (fix_result, hypothesis_disposition, more = {}) => ({
  entry_id: 'B001',
  hypothesis_id: 'H001',
  fix_result,
  hypothesis_disposition,
  actor: 'test',
  fix_summary: 'Amounts are integer cents.',
  evidence_ids: ['B001'],
  observed_until: '2999-01-01',
  ...more,
});
