/** The flags that do not spell their setting's name in camel case, or that set a value. */
const SETTING_OF_FLAG: Record<string, string> = {
  '--ignore-robots': 'obeyRobots: false',
  '--follow-nofollow': 'followNofollow: true',
  '--no-resources': 'resources: false',
  '--no-external': 'external: false',
  '--page-timeout': 'pageTimeoutSeconds',
  '--speed max': 'speed: "max"',
};

const FLAG = /(?<=^|[ (`])--(?:speed max\b|[a-z]+(?:-[a-z]+)*)/g;

/** Apart from the settings' schema, so that the web app need not load that. */
export function flagsAsSettings(advice: string, isSetting: (name: string) => boolean): string {
  function settingOf(flag: string): string {
    const name = flag.slice(2).replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
    return SETTING_OF_FLAG[flag] ?? (isSetting(name) ? name : flag);
  }
  return advice
    .replace(/(--[a-z-]+), or the setting \w+/g, '$1')
    .replace(FLAG, settingOf)
    .replace('go on with legwork extend', 'extend it')
    .replace('Go on with `legwork extend`', 'Extend the audit');
}
