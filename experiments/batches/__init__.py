"""Many scenarios at once, here or on workers, with a log from which a run resumes."""
