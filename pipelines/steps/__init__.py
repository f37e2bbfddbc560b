"""The steps that follow mining: sets of tasks whose results are cached in the work folder."""
