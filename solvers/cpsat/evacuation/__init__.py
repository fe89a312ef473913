"""The CP-SAT methods for an evacuation: `whole-model` and `staged`."""
