"""Local search. It uses nothing of the A* side or of the CP-SAT side."""
