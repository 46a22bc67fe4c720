"""nbQA runs this module on its extracts of notebooks. On other paths it is `nbresidue`."""

import sys

from llm_residue_jupyter import command, nbqa
from llm_residue_jupyter.extract import is_extract

sys.exit(nbqa.main() if any(map(is_extract, sys.argv[1:])) else command.main())
