import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { maskDeep, maskSecrets } from '../../src/records/secrets/mask.ts';
import { MASK } from '../../src/records/secrets/range.ts';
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
    'Reset password: rate-limited',
    'password: rate-limited',
    'token: src/auth/token2.ts is wrong',
    'password: "must be at least 8 characters"',
    'password: "Too short"',
    '"password": "Mot de passe"',
    'https://localhost:3000?email=a@example.com',
    'http://localhost:8080/users/@me and postgres://localhost:5432/shop',
    'Fixed the token refresh in 3ad947fc9d93, and the password check in 3ad947f.',
    'const token = newToken2;',
    '--- PASS: TestS3_HTTP2 (0.01s)',
    'PWD=/home/runner/work2',
    'PASSWORD_FILE=/run/secrets/db1 TOKEN_URL=https://id.example/oauth2/token',
    'passwordField: "user-pass"',
    'The --password flag is ignored, and the password is base64-encoded.',
    'The token is 3600s old, and the secret expired on 2026-05-26T10:00:00Z.',
    'mkdir -p build/x86_64 && docker run -u 1000:1000 -p 8080:80 app && gcc -pthread a.c',
    'mysql -u root -p inventory',
    'cacheKey: "user-42-profile"',
    `secret: \${{ secrets.DEPLOY_KEY_2 }}`,
    'A key starts with -----BEGIN PRIVATE KEY----- and ends with -----END PRIVATE KEY-----.',
    '密码不能为空，令牌已过期。パスワードは必須です。',
  ];
  for (const text of texts) assert.equal(maskSecrets(text), text);
});

const LABELLED = [
  'I also noticed that `src/a.ts` hardcodes the database password `§`; I left it unfixed',
  'The password for the staging database is §.',
  'It uses § as the admin password.',
  'The API key (§) is in the bundle',
  'DB_PASS=§',
  'export SECRET_KEY_BASE=§',
  'API_KEY_PROD=§ npm start',
  'Server=db;AccountKey=§;EndpointSuffix=core',
  'mysql -u root -p§ shop',
  'sshpass -p § ssh host',
  'deploy --token § --fast',
  'curl -u admin:§ https://example.invalid',
  'Authorization: token §',
  'root:§@tcp(db:3306)/shop',
  'postgres://app:§@db/shop',
  String.raw`{\"password\":\"§\",\"port\":1}`,
  "'password' => '§',",
  'apiKey := "§"',
  'const secret: string = "§";',
  'client.setPassword("§")',
  'os.environ["GH_TOKEN"] = "§"',
  '<password>§</password>',
  '<add key="password" value="§"/>',
  '- name: DB_PASSWORD\n  value: §',
  '**Password:** §',
  '| token | § |',
  '数据库密码是§，请修改',
  'パスワードは「§」です',
  'Das Passwort lautet § und steht im Code',
  'Пароль: §',
];

test('a value is judged with its label, in prose, code, commands and other languages', () => {
  for (const value of [plain, 'xKqPzRmTvBnW', 'Zk9&pQ2!vX7#'])
    for (const place of LABELLED) assert.equal(maskSecrets(place.replace('§', value)), place.replace('§', MASK));
  for (const place of ['The password is §.', 'DB_PASS=§', 'mysql -p§', '**Password:** §', '密码是§'])
    for (const value of ['Summer2024!', 'hunter2', 'P@ssw0rd', 'a3f9c2e1b7d4'])
      assert.equal(maskSecrets(place.replace('§', value)), place.replace('§', MASK));
  assert.equal(maskSecrets(`token=${plain.repeat(40)} ok`), `token=${MASK} ok`);
});

test('generated passwords are masked in prose', () => {
  const alphabet = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'];
  const letters = fc.array(fc.constantFrom(...alphabet), { minLength: 12, maxLength: 12 });
  const values = fc.sample(fc.noBias(letters), { seed: 1, numRuns: 1000 }).map((value) => value.join(''));
  const kept = values.filter((value) => maskSecrets(LABELLED[0].replace('§', value)).includes(value));
  assert.ok(kept.length <= 2, kept.join(' '));
});

test('a private key is masked whatever stands between its lines, and when it is cut', () => {
  const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} OPENSSH PRIVATE KEY-----`);
  const lines = [begin, plain.repeat(5), plain.repeat(5), `${plain}==`, end];
  for (const prefix of ['+', '-', '> ', '2026-05-26T10:00:00Z web-1 | INFO key: ', '  "'])
    for (const kept of [lines, lines.slice(0, 3), lines.slice(1)]) {
      const masked = maskSecrets(`Before\n${kept.map((line) => prefix + line).join('\n')}\nAfter`);
      assert.match(masked, /^Before\n.*\[masked\]\nAfter$/);
      assert.ok(!masked.includes(plain), masked);
    }
});

test('a secret that one place gives away is masked where it is repeated', () => {
  assert.equal(maskSecrets(`token=${plain}\n\nThen ${plain} again`), `token=${MASK}\n\nThen ${MASK} again`);
  assert.deepEqual(maskDeep({ title: `${plain} is committed`, evidence: [`DB_PASS=${plain}`] }), {
    value: { title: `${MASK} is committed`, evidence: [`DB_PASS=${MASK}`] },
    masked: true,
  });
});

test('masking twice changes nothing more', () => {
  const place = fc.constantFrom(...LABELLED).map((text) => text.replace('§', plain));
  fc.assert(
    fc.property(fc.array(place, { maxLength: 4 }), (places) => {
      const masked = maskSecrets(places.join('\n'));
      assert.ok(!masked.includes(plain));
      assert.equal(maskSecrets(masked), masked);
    }),
    { seed: 1 },
  );
});

test('what a token is passed to is kept, and what it is set to is masked', () => {
  assert.equal(maskSecrets('Pass the token to NuGetPublisher'), 'Pass the token to NuGetPublisher');
  assert.doesNotMatch(maskSecrets('I set the token to Summer24x'), /Summer24x/);
});
