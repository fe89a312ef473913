"""What a competent user would write without emberplan. None of it uses emberplan's solvers."""
