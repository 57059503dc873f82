"""Questions, their variants, and worksheets with keys."""
