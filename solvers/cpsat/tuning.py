"""CP-SAT's parameters for the sorts of model that several kinds have.

A long presolve costs more here than it saves. One worker with the right linear relaxation beats CP-SAT's
portfolio for two, and gives the same plan on every run.
"""

LIGHT = "cp_model_probing_level: 0 symmetry_level: 0 max_presolve_iterations: 1 num_workers: 1"
# For models whose whole linear relaxation is strong.
LINEAR_TUNING = f"{LIGHT} linearization_level: 2 cp_model_presolve: false add_lp_constraints_lazily: false"
# No one relaxation suits every objective that a user may set, so all of CP-SAT's workers run.
OWN_OBJECTIVE_TUNING = f"{LIGHT} num_workers: 0"
