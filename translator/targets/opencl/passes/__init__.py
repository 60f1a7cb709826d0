"""The passes that take the neutral IR to what OpenCL C allows. `step.run_passes` gives their order."""
