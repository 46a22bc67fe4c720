"""The gate: a verdict on a draft that a model wrote, before anyone publishes it."""
