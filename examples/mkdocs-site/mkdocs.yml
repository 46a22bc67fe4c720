site_name: Tide tables
plugins:
  - llm-residue
