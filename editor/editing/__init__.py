"""Templates' texts: versions, drafts, the editor page and coverage."""
