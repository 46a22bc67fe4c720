from llm_residue.commands.cli import main

raise SystemExit(main())
