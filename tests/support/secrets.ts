const random = (length) => 'q7Zr2Lm9Xw4Tb8Kd3Vn6Hs1Jc5Pf0GyA'.repeat(4).slice(0, length);

/** Made-up values, put together here so that no scanner finds one in the source. */
export const SECRETS = {
  github: ['ghp', random(36)].join('_'),
  aws: `AK${'IA'}${random(16).toUpperCase()}`,
  stripe: ['sk', 'live', random(24)].join('_'),
  model: ['sk', 'proj', random(48)].join('-'),
  jwt: [`ey${'J'}${random(12)}`, `ey${'J'}${random(20)}`, random(20)].join('.'),
  plain: random(14),
};
