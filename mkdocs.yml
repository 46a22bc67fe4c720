site_name: llm-residue
theme:
  name: material
plugins:
  - search
  - llm-residue:
      mode: enforce
markdown_extensions:
  - admonition
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true
validation:
  anchors: warn
nav:
  - index.md
  - Set up:
      - mkdocs.md
      - sphinx.md
      - notebooks.md
      - other-generators.md
      - adopting.md
      - review.md
      - ci.md
      - editors.md
      - agents.md
  - Go further:
      - drafts.md
      - names.md
      - labels.md
      - own-forms.md
  - Rules:
      - rules/index.md
      - rules/citation-token.md
      - rules/chat-phrase.md
      - rules/placeholder.md
      - rules/tracking-param.md
      - rules/paste-debris.md
      - rules/elision.md
      - rules/broken-fence.md
      - rules/broken-code.md
      - rules/broken-math.md
      - rules/foreign-markup.md
      - rules/unrendered-markup.md
      - rules/dead-citation.md
      - rules/local-link.md
      - rules/invisible-character.md
      - rules/ai-label.md
      - rules/unused-suppression.md
      - rules/uncited.md
      - rules/unknown-link.md
      - rules/unknown-name.md
      - rules/hedged-name.md
      - rules/banned-phrase.md
      - rules/retired-name.md
      - rules/version-mix.md
  - Reference:
      - command-line.md
      - settings.md
      - what-is-checked.md
      - limits.md
      - api.md
      - accuracy.md
      - speed.md
  - contributing.md
  - changelog.md
