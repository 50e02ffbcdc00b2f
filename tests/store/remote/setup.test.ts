import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cloneOf, pull } from '../../support/parallel.ts';
import { cli, cliJson } from '../../support/product.ts';
import { commitAll, git, repository, scratchFolder } from '../../support/scratch.ts';
import { SETTINGS } from './team.ts';

test('setup turns sharing on, sends what the clone has taken, and turns it off again', () => {
  const [root, bare] = [repository(), scratchFolder('remote')];
  git(bare, 'init', '-q', '--bare');
  const refs = () => git(bare, 'for-each-ref', '--format=%(refname)');
  cliJson(root, ['setup']);
  cliJson(root, ['create', 'question', 'Why?']);
  cliJson(root, ['claim', 'Q001', '--session-id', 'first']);
  commitAll(root);
  assert.match(cli(root, ['setup', '--share-claims']).stdout, /Commit and push.*settings.json.*has no remote/s);
  assert.equal(git(root, 'status', '--porcelain'), `?? ${SETTINGS}`);
  git(root, 'remote', 'add', 'origin', bare);
  assert.deepEqual(cliJson(root, ['setup', '--share-claims']).warnings, []);
  assert.match(refs(), /claims\/Q001\/is-held.*ids\/is-Q001$/s);

  const sent = refs();
  assert.equal(cliJson(root, ['setup', '--no-share-claims']).settings_file, SETTINGS);
  assert.equal(git(root, 'status', '--porcelain'), '');
  cliJson(root, ['create', 'question', 'How?']);
  assert.equal(refs(), sent);
});

test('a private board, or a folder outside git, cannot share claims', () => {
  const root = repository();
  assert.match(cli(root, ['setup', '--private', '--share-claims']).stderr, /A private board cannot share claims/);
  cliJson(root, ['setup', '--private']);
  assert.match(cli(root, ['setup', '--share-claims']).stderr, /A private board cannot share claims/);
  assert.equal(git(root, 'status', '--porcelain'), '');
  assert.equal(cliJson(root, ['setup', '--shared', '--share-claims']).settings_file, SETTINGS);
  assert.match(cli(scratchFolder(), ['setup', '--share-claims']).stderr, /is not a repository/);
});

test('private records that join a board that shares ids are counted on the remote', () => {
  const team = repository();
  const [ann, bob] = [cloneOf(team), cloneOf(team)];
  cliJson(ann, ['setup', '--private']);
  cliJson(ann, ['create', 'question', 'Why?']);
  cliJson(bob, ['setup', '--share-claims']);
  commitAll(bob);
  pull(ann, bob);
  cliJson(ann, ['setup', '--shared']);
  assert.equal(cliJson(bob, ['create', 'question', 'How?']).id, 'Q002');
});
