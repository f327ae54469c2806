import { flagsAsSettings } from './flag-words.js';
import { SettingsObject } from './settings.js';

/** A result's advice is worded for the command line. A caller of the API or MCP has only settings. */
export function inSettingWords(advice: string): string {
  return flagsAsSettings(advice, (name) => Object.hasOwn(SettingsObject.shape, name));
}
