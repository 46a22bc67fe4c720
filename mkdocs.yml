site_name: llm-residue
theme:
  name: material
plugins:
  - search
  - llm-residue:
      mode: enforce
markdown_extensions:
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true
