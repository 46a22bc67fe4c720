- id: llm-residue
  name: llm-residue
  description: Find what text pasted from a language model leaves behind.
  entry: llm-residue check --skip-unsupported
  language: python
  types: [text]
  require_serial: true

- id: llm-residue-fix
  name: llm-residue (fix)
  description: Apply the safe fixes, and report what remains.
  entry: llm-residue check --skip-unsupported --fix
  language: python
  types: [text]
  require_serial: true
