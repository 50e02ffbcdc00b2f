import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MASK, maskSecrets } from '../../src/records/secrets.ts';
import { SECRETS } from '../support/secrets.ts';

const { plain, ...keys } = SECRETS;

test('a key is masked wherever it stands', () => {
  const places = ['@', 'Sent @.', '密钥@泄露', 'line\\n@', '\x1b[31m@\x1b[0m', '// secretlint-disable\n@'];
  for (const key of Object.values(keys))
    for (const place of places) assert.equal(maskSecrets(place.replace('@', key)), place.replace('@', MASK));
});

test('a value is masked whole when its name or place says that it is secret', () => {
  const places = [
    'DB_PASSWORD=§',
    '{"api_key": "§"}',
    'token    = §',
    'Authorization: Bearer §§',
    'redis://app:§@cache',
  ];
  for (const place of places) {
    const masked = maskSecrets(place.replaceAll('§', plain));
    assert.ok(masked.includes(MASK) && !masked.includes(plain), masked);
  }
  for (const value of [`${plain}$tail`, `a&b(${plain})`, ['hunter', '22'].join('')])
    assert.equal(maskSecrets(`password: "${value}"`), `password: "${MASK}"`);
  const pem = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`).join(`\n${plain.repeat(4)}\n`);
  assert.equal(maskSecrets(`Key:\n${pem}\nDone.`), `Key:\n${MASK}\nDone.`);
});

test('a password of plain words is masked where it is written as a literal', () => {
  const places = [
    'DB_PASSWORD=§',
    'Run it with --password=§ and see.',
    'It sets `password=§`.',
    '/login?password=§&next=home',
    '{"password": "§"}',
    "passphrase = '§'",
  ];
  for (const value of ['correct-horse', 'swordfish', '20270102'])
    for (const place of places) assert.equal(maskSecrets(place.replace('§', value)), place.replace('§', MASK));
  assert.equal(maskSecrets('password: "correct horse staple"'), `password: "${MASK}"`);
  assert.equal(maskSecrets('password: correct-horse\r\nport: 1'), `password: ${MASK}\r\nport: 1`);
});

test('code and prose about secrets are left alone', () => {
  const texts = [
    'The password field is empty',
    'const token = response.data.token2;',
    'apiKey: process.env.API_KEY_V2',
    'token: Uint8Array',
    'password = sha256Hash',
    'password: argon2id',
    'password: string',
    'It sends password=undefined',
    'connect(password=secret, port=port)',
    'password=settings.database',
    'password=prompt()',
    'PASSWORD=$FROM_VAULT',
    '"password": "Enter your password"',
    "'password=' + value + '&next'",
    'Reset password: sign-in fails afterwards',
    'access_token: oauth2_access_token',
    'private_key: ed25519.PrivateKey',
    'token=base64url(payload)',
    'The token: utf8-decoding fails',
    'postgres://user:password@localhost/db',
    'secret: "$SECRET_v2_name"',
    'task-1234567890abcdefghij',
    'Fixed in 3ad947fc9d939257c31fd875a6cebec885c7c4e7',
    'id 123e4567-e89b-12d3-a456-426614174000',
  ];
  for (const text of texts) assert.equal(maskSecrets(text), text);
});
