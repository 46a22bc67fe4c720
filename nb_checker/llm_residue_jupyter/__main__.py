"""nbQA runs this module on its extracts of notebooks. On other paths it is `nbresidue`."""

import sys

from llm_residue_jupyter import command, nbqa

sys.exit(nbqa.main() if any(map(nbqa.is_extract, sys.argv[1:])) else command.main())
