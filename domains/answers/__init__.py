"""Reading somebody's answer to a scenario: all that the kinds share. Each has the rest in its `plan_text`."""
