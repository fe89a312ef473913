"""A budget that stops a solver at a chosen point, whatever the clock says."""

import threading

from emberplan.core.budget import Budget


class Countdown(Budget):
    """Stops a solver at its so-manieth look at the budget."""

    def __init__(self, checks):
        self.interrupt, self.checks = threading.Event(), checks
        super().__init__(interrupt=self.interrupt)

    def check(self):
        self.checks -= 1
        if self.checks < 0:
            self.interrupt.set()
        super().check()
