project = "Tide tables"
extensions = ["llm_residue_sphinx"]
