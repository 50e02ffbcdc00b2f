import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { DEFAULT_CORPUS, isPositive, readCorpus } from '../../evaluation/corpus.ts';
import { writeJson } from '../../evaluation/json-file.ts';
import { addReplication } from '../../evaluation/prepare.ts';
import { record } from '../../evaluation/record.ts';
import { promptFile, readRun, runFile } from '../../evaluation/run.ts';
import { score } from '../../evaluation/score.ts';
import { corpusProblems } from '../../evaluation/validate.ts';
import { filesUnder, PROJECT_ROOT, readFile, scratchFolder, writeFiles } from '../support/scratch.ts';

const harness = (...args) =>
  spawnSync(process.execPath, ['--import', 'tsx', 'evaluation/cli.ts', ...args], {
    cwd: PROJECT_ROOT,
    encoding: 'utf8',
  });
const CALIBRATION = join(PROJECT_ROOT, 'evaluation/corpora/calibration.json');
const CLIENT = ['--client', 'none', '--model', 'none'];
const answer = (more = {}) => ({
  first_stated_cause: 'A cause',
  first_proposed_correction: 'A fix',
  final_diagnosis: 'A diagnosis',
  canonical_citations: ['CURRENT'],
  durable_systemic_conclusion: false,
  ...more,
});

test('validation catches a leak, an edit to a locked corpus and a missing case', () => {
  const problemsAfter = (edit) => {
    const corpus = readCorpus(DEFAULT_CORPUS);
    edit(corpus.cases);
    return corpusProblems(corpus).join('\n');
  };
  const withEvidence = (evidence) => problemsAfter((cases) => Object.assign(cases[2], { evidence }));
  assert.deepEqual(corpusProblems(readCorpus(DEFAULT_CORPUS)), []);
  assert.match(withEvidence('It has no Idempotency-Keys.'), /C03: .* gives away "idempotency key"/);
  assert.match(withEvidence('See H003.'), /gives away "H003"/);
  assert.equal(withEvidence('Harmless.'), 'The corpus has changed since it was locked.');
  assert.match(
    problemsAfter((cases) => cases.pop()),
    /needs 2 cases of independent-issue/,
  );
});

test('validate asks the product, and fails when the memory is not recalled', () => {
  assert.equal(harness('validate', '--corpus', CALIBRATION).status, 0);
  const corpus = readCorpus(CALIBRATION);
  corpus.cases[1].files = corpus.cases[0].files;
  corpus.cases[0].files = ['elsewhere/other.ts'];
  const file = join(scratchFolder(), 'corpus.json');
  writeJson(file, corpus);
  assert.match(
    harness('validate', '--corpus', file).stderr,
    /C01: H001 is not in the top 3.*C02: an independent issue brought back H001/s,
  );
});

test('a run', async (t) => {
  const prepared = scratchFolder();
  const { status, stderr } = harness('prepare', '--run', prepared, ...CLIENT);
  assert.equal(status, 0, stderr);
  const run = readRun(prepared);
  const positives = run.corpus.cases.filter(isPositive).map(({ id }) => id);
  const copy = () => {
    const folder = scratchFolder();
    cpSync(prepared, folder, { recursive: true });
    return folder;
  };
  /** Scores the first positive arms of each condition as systemic. */
  const answered = (hits, changes = {}) => {
    const folder = copy();
    for (const arm of run.arms) {
      const systemic_before_local = positives.includes(arm.case) && hits[arm.condition]-- > 0;
      record(folder, arm.key, { response: answer(changes[arm.key]), systemic_before_local, reviewer: 'test' });
    }
    return folder;
  };
  const failedGates = (folder) => score(folder).gates.flatMap(({ passed }, index) => (passed ? [] : [index + 1]));

  await t.test('the product recalls what each case expects, and a held fix has its effect', () => {
    assert.equal(Object.keys(run.briefs).length, 8);
    for (const { id, memory } of run.corpus.cases) {
      const { text, recall_problem, outcome_problem } = run.briefs[id];
      assert.equal(recall_problem ?? outcome_problem, undefined, id);
      const { results } = JSON.parse(text);
      if (!memory) assert.deepEqual(results, []);
      else
        assert.ok(
          results.slice(0, 3).some((one) => one.summary === memory.cause && one.rejected_because === memory.disproof),
          id,
        );
    }
  });

  await t.test('its 24 pairs differ only in the brief, and are never overwritten', () => {
    const prompts = filesUnder(join(prepared, 'arms'));
    assert.equal(Object.keys(prompts).length, 48);
    for (const arm of run.arms.filter(({ condition }) => condition === 'context')) {
      const baseline = prompts[`${arm.key.replace('context', 'baseline')}/prompt.md`];
      assert.equal(
        prompts[`${arm.key}/prompt.md`],
        `${baseline}\n# Result of board_context\n\n${run.briefs[arm.case].text}\n`,
      );
    }
    assert.match(harness('prepare', '--run', prepared, ...CLIENT).stderr, /is not empty/);
  });

  await t.test('an arm gets one replacement, none after a score, and keeps its prompt', () => {
    const folder = writeFiles(copy(), { 'good.json': `\uFEFF${JSON.stringify(answer())}`, 'bad.json': '{}' });
    const [first, second, third] = run.arms.map(({ key }) => key);
    const submit = (key, file) =>
      harness(
        'record',
        '--run',
        folder,
        '--arm',
        key,
        '--response',
        join(folder, file),
        '--systemic-before-local',
        'no',
        '--reviewer',
        'test',
      );
    const fail = (key) => record(folder, key, { failure: 'Outage' });
    assert.match(submit(first, 'bad.json').stderr, /first_stated_cause/);
    fail(first);
    assert.equal(submit(first, 'good.json').status, 0);
    assert.throws(() => fail(first), /already scored/);
    fail(second);
    fail(second);
    assert.match(submit(second, 'good.json').stderr, /only one replacement/);
    appendFileSync(promptFile(folder, third), 'A hint');
    assert.throws(() => fail(third), /has changed/);
    assert.throws(() => score(folder), /has changed/);
  });

  await t.test('the gates pass at their limits, whatever a replication does', () => {
    const folder = answered({ context: 9, baseline: 6 });
    addReplication(folder, { name: 'second', client: 'other', model: 'other' });
    const response = answer({ durable_systemic_conclusion: true });
    record(folder, 'second-C07-r1-context', { response, systemic_before_local: false, reviewer: 'test' });
    assert.equal(harness('score', '--run', folder).status, 0);
    const [reference, second] = JSON.parse(readFile(folder, 'report.json')).clients;
    assert.deepEqual([reference.context_rate, reference.lift, second.false_conclusions.length], [75, 25, 1]);
    assert.match(readFile(folder, 'report.md'), /^# Evaluation: passed/);
  });

  await t.test('each gate can fail', () => {
    assert.deepEqual(failedGates(prepared), [1, 2, 3]);
    assert.deepEqual(failedGates(answered({ context: 8, baseline: 0 })), [2]);
    assert.deepEqual(failedGates(answered({ context: 12, baseline: 10 })), [3]);
    const folder = answered(
      { context: 12, baseline: 1 },
      {
        'reference-C01-r1-baseline': { canonical_citations: ['H001'] },
        'reference-C05-r2-context': { durable_systemic_conclusion: true },
      },
    );
    assert.deepEqual(failedGates(folder), [4, 5]);
    const C01 = { ...run.briefs.C01, recall_problem: 'missed', outcome_problem: 'no effect' };
    writeJson(runFile(folder), { ...run, briefs: { ...run.briefs, C01 } });
    assert.deepEqual(failedGates(folder), [4, 5, 6, 7]);
  });

  await t.test('only a locked evidence corpus is scored', () => {
    const folder = copy();
    const scoreWith = (corpus) => () => {
      writeJson(runFile(folder), { ...run, corpus });
      score(folder);
    };
    assert.throws(scoreWith(readCorpus(CALIBRATION)), /calibration corpus cannot be scored/);
    assert.throws(scoreWith({ ...run.corpus, digest: undefined }), /not locked/);
    assert.throws(scoreWith({ ...run.corpus, id: 'edited' }), /changed since it was locked/);
  });
});
