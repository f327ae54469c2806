/** `bind('name')` gives a field the `value` and `onChange` for that part of a draft. */
export function binderOf<Draft>(draft: Draft, onChange: (draft: Draft) => void) {
  return <Name extends keyof Draft>(name: Name) => ({
    value: draft[name],
    onChange: (value: Draft[Name]) => onChange({ ...draft, [name]: value }),
  });
}
