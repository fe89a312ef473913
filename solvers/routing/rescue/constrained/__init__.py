"""Plans that keep a task's constraints, of which nothing is known but what their automaton refuses."""
