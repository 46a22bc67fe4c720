"""The Jupyter front end: `nbresidue`, nbQA, a save hook and an nbconvert preprocessor."""
