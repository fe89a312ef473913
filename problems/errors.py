"""The errors that users' input can cause."""


class ScenarioError(ValueError):
    """Bad input: a scenario, a plan or an option. The message says where and why."""


class IllegalPlanError(Exception):
    """A referee's finding. The message names the first rule that the plan breaks."""
