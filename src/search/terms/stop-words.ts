/** English function words. They describe grammar, so no list of topics or commands belongs here. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `about after again all also am an and any are aren as at be because been before being both but by can cannot could
  couldn did didn do does doesn doing don each for from had has hasn have haven having he her here him his how if in
  into is isn it its just ll may me might more most much must my no nor not now of on once only onto or other our re
  same shall she should shouldn so some such than that the their them then there these they this those through to too
  until us ve very via was wasn we were weren what when where whether which while who whom whose why will with won
  would wouldn you your`.split(/\s+/),
);
