import { CheckField } from './field.js';

interface ChoicesProps<Value> {
  legend: string;
  options: readonly (readonly [value: Value, text: string])[];
  value: readonly Value[];
  onChange: (value: Value[]) => void;
}

export function toggled<Value>(list: readonly Value[], value: Value, isOn: boolean): Value[] {
  const others = list.filter((each) => each !== value);
  return isOn ? [...others, value] : others;
}

/** Any of a few options. */
export function Choices<Value extends string>({
  legend,
  options,
  value,
  onChange,
}: ChoicesProps<Value>) {
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class="fields">
        {options.map(([each, text]) => (
          <CheckField
            key={each}
            label={text}
            value={value.includes(each)}
            onChange={(isOn) => onChange(toggled(value, each, isOn))}
          />
        ))}
      </div>
    </fieldset>
  );
}
