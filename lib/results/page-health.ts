/** The gravest finding at a page's URL. Without any, it is `clean` only if it was read and audited. */
export const HEALTHS = ['error', 'warning', 'notice', 'clean', 'unaudited'] as const;
export type Health = (typeof HEALTHS)[number];
export type HealthCounts = Record<Health, number>;
