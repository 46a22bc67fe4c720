"""The MkDocs plugin: `plugins: [llm-residue]`."""
