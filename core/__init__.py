"""What every layer speaks in: budgets, claims, results and errors."""
