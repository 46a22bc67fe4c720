"""From files to a decision: settings, the check, suppressions, the baseline and fixes."""
