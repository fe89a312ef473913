"""Each kind's rules and referee, and what every solver is given and gives back."""
