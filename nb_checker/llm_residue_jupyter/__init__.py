"""The Jupyter front end: `nbresidue`, nbQA, a save hook and an nbconvert preprocessor."""


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": "llm_residue_jupyter.save_hook"}]
